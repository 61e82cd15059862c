package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Kind;
import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Sites;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** A transformer with its own registry, and ways to feed it classes and run what comes out. */
final class Bench {
  final Sites sites;
  final Health health = new Health("test");
  final LockCalls calls;
  final Detail detail;
  private final int firstId;
  final ApplicationTransformer transformer;

  Bench() {
    this(EnumSet.allOf(Kind.class), Scope.ALL, 1);
  }

  Bench(Set<Kind> kinds, Scope scope, int firstId) {
    this(kinds, scope, firstId, new Detail(true, Set.of()));
  }

  Bench(Set<Kind> kinds, Scope scope, int firstId, Detail detail) {
    this.detail = detail;
    this.firstId = firstId;
    sites = new Sites(firstId);
    calls = LockCalls.of(kinds, List.of());
    transformer =
        new ApplicationTransformer(
            scope, new ClassRewriter(calls, detail, sites, health), sites, health);
  }

  /** Compiles one source file into the folder. */
  static Path compile(Path folder, String file, String source, String... flags) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of("-proc:none", "-g", "-d", folder.toString()));
    arguments.add(Files.writeString(folder.resolve(file), source).toString());
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    return folder;
  }

  /** The class files in a folder or a jar, by class name. */
  static Map<String, byte[]> classesIn(Path place) throws IOException {
    List<byte[]> files = new ArrayList<>();
    if (Files.isDirectory(place)) {
      try (Stream<Path> paths = Files.walk(place)) {
        for (Path path : paths.filter(one -> one.toString().endsWith(".class")).toList()) {
          files.add(Files.readAllBytes(path));
        }
      }
    } else {
      try (ZipFile jar = new ZipFile(place.toFile())) {
        for (ZipEntry entry : jar.stream().toList()) {
          if (entry.getName().endsWith(".class") && !entry.getName().startsWith("META-INF")) {
            files.add(jar.getInputStream(entry).readAllBytes());
          }
        }
      }
    }
    Map<String, byte[]> classes = new TreeMap<>();
    files.forEach(
        file -> classes.put(new ClassReader(file).getClassName().replace('/', '.'), file));
    return classes;
  }

  static ProtectionDomain domainOf(Path place) throws IOException {
    return new ProtectionDomain(new CodeSource(place.toUri().toURL(), (Certificate[]) null), null);
  }

  /** Null if the transformer leaves the class alone. */
  byte[] rewrite(byte[] bytes) {
    return transformer.transform(Bench.class.getClassLoader(), null, null, null, bytes);
  }

  /** Those of the classes in a folder or a jar that the transformer changes. */
  Map<String, byte[]> rewriteAll(Path place) throws IOException {
    ProtectionDomain domain = domainOf(place);
    Map<String, byte[]> changed = classesIn(place);
    changed.replaceAll(
        (name, bytes) ->
            transformer.transform(
                Bench.class.getClassLoader(), name.replace('.', '/'), null, domain, bytes));
    changed.values().removeIf(bytes -> bytes == null);
    return changed;
  }

  /** Loads a folder's or a jar's classes as rewritten, calling {@link ScriptedHooks}. */
  ClassLoader load(Path place) throws IOException {
    Map<String, byte[]> classes = classesIn(place);
    classes.putAll(rewriteAll(place));
    return loaderOf(classes);
  }

  static ClassLoader loaderOf(Map<String, byte[]> classes) {
    return new ClassLoader(Bench.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        ClassWriter writer = new ClassWriter(0);
        SimpleRemapper scripted =
            new SimpleRemapper(
                Opcodes.ASM9,
                Stream.of(Code.HOOKS, Code.MONITORS, Code.LOCKS, Code.PERMITS)
                    .collect(
                        Collectors.toMap(
                            hooks -> hooks, hooks -> Type.getInternalName(ScriptedHooks.class))));
        new ClassReader(classes.get(name)).accept(new ClassRemapper(writer, scripted), 0);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
      }
    };
  }

  List<Site> registered() {
    return IntStream.range(firstId, sites.next()).mapToObj(sites::get).toList();
  }

  long count(Count count) {
    return health.read().counts().get(count);
  }
}
