package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import programs.instrument.JdkCalls;

/** What the woven JDK tells a recorder. Modes and outcomes are the constants of the hooks. */
@Tag("full")
@Execution(CONCURRENT)
class JdkHooksIT {
  private static final String SEMAPHORES =
      """
      create: 2 | created 2
      acquire: done | acquired 2 -1
      try: true | acquired 1 -1
      try empty: false | refused 0 1 2
      try zero: false | refused 0 1 2
      try timed: false | queueing 0 2 true, dequeued 0 2 1
      release: done | releasing 3
      try timed free: true | acquired 1 -1
      negative acquire: IllegalArgumentException |
      negative release: IllegalArgumentException |
      null unit: NullPointerException |
      overflow: Error | releasing 2147483647
      uninterruptibly: done | acquired 1 -1
      interrupted: InterruptedException | refused 0 1 3
      drain: 1 | drained 1
      interrupted in queue: InterruptedException | queueing 0 1 false, dequeued 0 1 3
      queued: done | queueing 0 2 false, dequeued 0 2 0
      left: 0 |
      reduce: done | reduced 2
      """;

  private static final String LOCK =
      """
      NAME lock: done | locked MODE false
      NAME again: done | locked MODE false
      NAME try: true | locked MODE true
      NAME try timed: true | locked MODE true
      NAME unlock: done | unlocking MODE
      NAME unlock: done | unlocking MODE
      NAME unlock: done | unlocking MODE
      NAME unlock: done | unlocking MODE
      NAME unlock unheld: IllegalMonitorStateException | unlocking MODE, unlockRefused MODE
      NAME interrupted: InterruptedException | refused MODE 1 3
      NAME rejected: false | refused MODE 1 2
      NAME timeout: false | queueing MODE 1 true, dequeued MODE 1 1
      """;

  private static final String REST =
      """
      fair semaphore: false | queueing 0 1 true, dequeued 0 1 1
      fair re-entry: done | locked 1 false
      fair order: [queued, late] |
      await: false | awaiting, awaited
      await interrupted: InterruptedException | awaiting, awaited
      await: false | awaiting, awaited
      await interrupted: InterruptedException | awaiting, awaited
      wait millis: done | waiting, waited
      wait nanos: done | waiting, waited
      wait interrupted: InterruptedException | waiting, waited
      """;

  private static final String LOCKS =
      lock("lock", Hooks.EXCLUSIVE) + lock("read", Hooks.READ) + lock("write", Hooks.WRITE);
  private static final String ALL = SEMAPHORES + LOCKS + LOCKS + REST;

  @TempDir static Path folder;

  /** The hooks go into java.base under their own names, so the program can be the recorder. */
  @BeforeAll
  static void prepare() throws IOException {
    String hooks = Hooks.class.getPackageName().replace('.', '/');
    Path patch = Files.createDirectories(folder.resolve("patch").resolve(hooks));
    try (Stream<Path> files = Files.list(Launch.locationOf(WarmUp.class).resolve(hooks))) {
      for (Path file : files.toList()) {
        Files.copy(file, patch.resolve(file.getFileName()));
      }
    }
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.putValue("Premain-Class", JdkCalls.class.getName());
    main.putValue("Can-Retransform-Classes", "true");
    new JarOutputStream(Files.newOutputStream(folder.resolve("agent.jar")), manifest).close();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void eachCallReportsOnce(int version) throws Exception {
    assertThat(run(version, "listen", Kind.values())).isEqualTo(ALL + "errors: false\n");
  }

  @Test
  void aRecorderThatAlwaysThrowsChangesNoResult() throws Exception {
    assertThat(run(Runtime.version().feature(), "throw", Kind.values()))
        .isEqualTo(silent(ALL) + "errors: true\n");
  }

  @Test
  void uninstallRestoresEveryMethod() throws Exception {
    assertThat(run(Runtime.version().feature(), "uninstall", Kind.values()))
        .isEqualTo(silent(ALL) + "errors: false\n");
  }

  @Test
  void otherKindsAreNotHooked() throws Exception {
    assertThat(run(Runtime.version().feature(), "listen", Kind.SEMAPHORE))
        .startsWith(SEMAPHORES + silent(LOCKS))
        .doesNotContain("waiting");
  }

  private static String lock(String name, int mode) {
    return LOCK.replace("NAME", name).replace("MODE", String.valueOf(mode));
  }

  private static String silent(String lines) {
    return lines.replaceAll("\\|.*", "|");
  }

  private static String run(int version, String mode, Kind... kinds) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(mode));
    Stream.of(kinds).map(Kind::name).forEach(arguments::add);
    Launch launch =
        Launch.of(JdkCalls.class, arguments.toArray(String[]::new))
            .javaHome(Jdks.home(version))
            .withoutAgent()
            .libraryOf(WarmUp.class, ClassReader.class, ClassNode.class)
            .libraryOf(Analyzer.class, AnalyzerAdapter.class)
            .flags(
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+BytecodeVerificationLocal",
                "--patch-module=java.base=" + folder.resolve("patch"),
                "--add-exports=java.base/dev.holdup.hooks=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-javaagent:" + folder.resolve("agent.jar"));
    try (Child child = launch.start()) {
      assertThat(child.finish()).as(child.stderr()).isZero();
      return child.stdout().replaceAll(" *\\R", "\n");
    }
  }
}
