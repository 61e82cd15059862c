package dev.holdup.instrument;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.site.LoaderSites;
import dev.holdup.state.site.Sites;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Tells {@link Application} of each class outside the JDK, and hands the watched ones to the
 * rewriter.
 *
 * <p>It cannot be re-entered: it loads none of the application's classes, and the JVM does not show
 * an agent the classes that a thread loads while it is inside one of that agent's transformers.
 */
final class ApplicationTransformer implements ClassFileTransformer {
  /**
   * Never rewritten, and neither is anything that a class loader of such a name defines. Other
   * agents' code runs inside class loading and inside the JDK, where a sampled stack could recurse.
   */
  private static final List<String> IGNORED =
      List.of(
          "dev.holdup.entry.",
          "jdk.internal.reflect.",
          "io.opentelemetry.javaagent.",
          "org.jacoco.agent.rt.",
          "co.elastic.apm.agent.",
          "datadog.trace.",
          "com.newrelic.agent.",
          "com.newrelic.bootstrap.",
          "com.dynatrace.agent.",
          "com.singularity.ee.agent.",
          "org.apache.skywalking.apm.agent.",
          "com.intellij.rt.");

  private final Scope scope;
  private final ClassRewriter rewriter;
  private final Sites sites;
  private final Health health;

  private volatile boolean skipsNewClasses;

  ApplicationTransformer(Scope scope, ClassRewriter rewriter, Sites sites, Health health) {
    this.sites = sites;
    this.scope = scope;
    this.rewriter = rewriter;
    this.health = health;
  }

  /** While set, only classes that are being retransformed are rewritten. */
  void skipNewClasses(boolean skip) {
    skipsNewClasses = skip;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    try {
      if (redefined == null && internalName != null && covers(loader)) {
        note(internalName.replace('/', '.'), domain, bytes);
      }
      if ((redefined == null && skipsNewClasses)
          || !covers(loader)
          || (internalName != null && !covers(internalName.replace('/', '.')))) {
        return null;
      }
      ClassReader reader = read(bytes);
      if (reader == null) {
        skipped(internalName, "its class file is too new");
        return null;
      }
      // A loader may define a class without saying its name.
      String name = reader.getClassName().replace('/', '.');
      // A retransformation may be the only way to the bytes of a class whose file was not found.
      boolean hasFile = redefined == null && new ClassFiles(domain).hasLocation();
      byte[] result =
          covers(name) ? rewriter.rewrite(reader, bytes, loader, domain, hasFile) : null;
      LoaderSites definer = result == null ? null : sites.definer(loader);
      if (definer != null && (definer.markRewritten(name) || redefined == null)) {
        health.add(Count.CLASSES_REWRITTEN, 1);
      }
      return result;
    } catch (Throwable e) {
      health.add(Count.ERRORS_TRANSFORMER, 1);
      skipped(internalName, e.getClass().getName());
      return null;
    }
  }

  private static void note(String name, @Nullable ProtectionDomain domain, byte[] bytes) {
    ClassReader reader = Application.note(name, domain) ? read(bytes) : null;
    if (reader != null) {
      List<String> interfaces = new ArrayList<>();
      for (String one : reader.getInterfaces()) {
        interfaces.add(one.replace('/', '.'));
      }
      Application.noteInterfaces(name, interfaces);
    }
  }

  /** Tells {@link Application} of a class that was loaded before this transformer was added. */
  void note(Class<?> type) {
    if (covers(type.getClassLoader())
        && !type.isArray()
        && !type.isHidden()
        && Application.note(type.getName(), type.getProtectionDomain())) {
      List<String> interfaces = new ArrayList<>();
      for (Class<?> one : type.getInterfaces()) {
        interfaces.add(one.getName());
      }
      Application.noteInterfaces(type.getName(), interfaces);
    }
  }

  private void skipped(@Nullable String internalName, String reason) {
    String name = internalName == null ? "a class without a name" : internalName.replace('/', '.');
    health.skipped(Count.CLASSES_SKIPPED, name, reason);
  }

  /** Null for a class file of a version that is too new, which is no error of the agent's. */
  private static @Nullable ClassReader read(byte[] bytes) {
    try {
      return new ClassReader(bytes);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  boolean hasRewritten(Class<?> type) {
    return covers(type) && sites.wasRewritten(type);
  }

  boolean covers(Class<?> type) {
    return covers(type.getClassLoader()) && covers(type.getName());
  }

  private boolean covers(@Nullable ClassLoader loader) {
    return loader != null && !JdkCode.isLoader(loader) && !isIgnored(loader.getClass().getName());
  }

  private boolean covers(String className) {
    return !isIgnored(className) && scope.covers(className);
  }

  private static boolean isIgnored(String className) {
    return KnownLibraries.startsWithAny(className, IGNORED);
  }
}
