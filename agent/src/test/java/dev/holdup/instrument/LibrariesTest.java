package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health.Count;
import dev.holdup.state.site.Site;
import dev.holdup.testkit.Launch;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.util.TraceClassVisitor;

/** Real output of javac 1.1 with its subroutines, of today's javac, of Kotlin and of Scala. */
class LibrariesTest {
  static Stream<String> libraries() {
    return Stream.of(
        "org.apache.commons.collections.FastHashMap",
        "org.h2.Driver",
        "kotlin.Lazy",
        "okio.Pipe",
        "scala.Option");
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void everyClassIsRewrittenTheSameWayVerifiesAndKeepsItsShape(String member) throws Exception {
    Path jar = jarOf(member);
    Bench bench = new Bench();
    Map<String, byte[]> classes = Bench.classesIn(jar);
    ClassLoader plain = Bench.loaderOf(Map.copyOf(classes));

    Map<String, byte[]> changed = bench.rewriteAll(jar);

    assertThat(changed).isNotEmpty();
    assertThat(bench.count(Count.CLASSES_SKIPPED) + bench.count(Count.METHODS_SKIPPED)).isZero();
    Map<String, byte[]> again = bench.rewriteAll(jar);
    changed.forEach(
        (name, bytes) -> {
          assertThat(again.get(name)).as(name).isEqualTo(bytes);
          assertThat(shape(bytes)).isEqualTo(shape(classes.get(name)));
        });
    classes.putAll(changed);
    ClassLoader rewritten = Bench.loaderOf(classes);
    for (String name : changed.keySet()) {
      assertThat(link(rewritten, name)).as(name).isEqualTo(link(plain, name));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "kotlin.Lazy, kotlin.SynchronizedLazyImpl.getValue, kotlin.SynchronizedLazyImpl.lock",
    "okio.Pipe, okio.Pipe.cancel, okio.Pipe.lock",
    "scala.Option, scala.concurrent.SyncVar.put, scala.concurrent.SyncVar",
    "scala.Option, scala.concurrent.Channel.read, scala.concurrent.Channel",
    "org.apache.commons.collections.FastHashMap, org.apache.commons.collections.FastHashMap.get,"
        + " org.apache.commons.collections.FastHashMap.map"
  })
  void otherCompilersLocksHaveTheirSourceNamesAndNoCounters(
      String member, String function, String lock) throws Exception {
    Bench bench = new Bench();

    bench.rewriteAll(jarOf(member));

    assertThat(bench.registered())
        .filteredOn(site -> site.function().equals(function))
        .map(Site::lock)
        .containsOnly(lock);
    assertThat(bench.registered())
        .map(Site::function)
        .noneMatch(name -> name.matches(".*(\\$\\d+(\\.[^.]*)?|\\$lambda.*|\\$anon.*)"));
  }

  @Test
  void afterTheWarmUpTheTransformerLoadsNoClassOfTheAgents() throws Exception {
    List<URL> path = new ArrayList<>();
    for (Class<?> member :
        List.of(
            Bench.class,
            WarmUp.class,
            ClassReader.class,
            ClassNode.class,
            Analyzer.class,
            AnalyzerAdapter.class)) {
      path.add(Launch.locationOf(member).toUri().toURL());
    }
    List<String> loaded = new ArrayList<>();
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.findClass(name);
          }
        }) {
      accessible(loader, WarmUp.class, "run").invoke(null);
      Method rewrite = accessible(loader, Bench.class, "rewriteAll", Path.class);
      var constructor = rewrite.getDeclaringClass().getDeclaredConstructor();
      constructor.setAccessible(true);
      Object bench = constructor.newInstance();
      loaded.clear();

      for (String member : libraries().toList()) {
        rewrite.invoke(bench, jarOf(member));
      }
    }

    assertThat(loaded).isEmpty();
  }

  private static Method accessible(
      ClassLoader loader, Class<?> type, String name, Class<?>... parameters) throws Exception {
    Method method = loader.loadClass(type.getName()).getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  private static Path jarOf(String member) throws ClassNotFoundException {
    return Launch.locationOf(Class.forName(member, false, LibrariesTest.class.getClassLoader()));
  }

  /** Reflection makes the JVM verify a class, without running any of it. */
  private static String link(ClassLoader loader, String name) throws ClassNotFoundException {
    try {
      return "has " + loader.loadClass(name).getDeclaredMethods().length;
    } catch (LinkageError e) {
      return e.toString();
    }
  }

  private static String shape(byte[] bytes) {
    StringWriter text = new StringWriter();
    new ClassReader(bytes)
        .accept(new TraceClassVisitor(new PrintWriter(text)), ClassReader.SKIP_CODE);
    return text.toString();
  }
}
