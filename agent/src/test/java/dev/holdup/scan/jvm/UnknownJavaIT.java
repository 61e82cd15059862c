package dev.holdup.scan.jvm;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Hashtable;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import programs.Stage;

/** Java 25, with an internal class changed as a later release might change it. */
@Tag("full")
@Execution(CONCURRENT)
class UnknownJavaIT {
  private static final String SNAPSHOT = "jdk/internal/vm/ThreadSnapshot.class";

  /** Keeps a thread waiting for a monitor that the JDK holds, whose owner only the JVM knows. */
  public static final class Blocked {
    private Blocked() {}

    @SuppressWarnings("JdkObsolete") // Its monitor is what is wanted.
    public static void main(String[] arguments) {
      Map<String, String> table = new Hashtable<>();
      table.computeIfAbsent(
          "key",
          key -> {
            Stage.start("waiter", table::clear);
            Stage.reach("blocked");
            return key;
          });
    }
  }

  @Test
  void whatStillWorksIsWatchedAndOneLineNamesTheRest(@TempDir Path patch) throws Exception {
    Path home = Jdks.home(25);
    ClassNode snapshot = new ClassNode();
    try (FileSystem image =
        FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString()))) {
      new ClassReader(Files.readAllBytes(image.getPath("/modules/java.base", SNAPSHOT)))
          .accept(snapshot, 0);
    }
    snapshot.methods.stream()
        .filter(method -> method.name.equals("ownedMonitorsAt"))
        .forEach(
            method ->
                method.desc = method.desc.replace("java/util/stream/Stream", "java/lang/Object"));
    ClassWriter writer = new ClassWriter(0);
    snapshot.accept(writer);
    Files.createDirectories(patch.resolve(SNAPSHOT).getParent());
    Files.write(patch.resolve(SNAPSHOT), writer.toByteArray());

    try (Child jvm =
        Launch.brief(Blocked.class)
            .javaHome(home)
            .flags("--patch-module", "java.base=" + patch)
            .start()) {
      jvm.runTo("blocked");
      eventually(
          () -> {
            assertThat(jvm.report().get("stalls").toString()).contains("\"threads\":[\"main\"]");
            assertThat(jvm.stderr())
                .containsOnlyOnce("does not know all of Java 25, and watches everything except:");
          });
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }
}
