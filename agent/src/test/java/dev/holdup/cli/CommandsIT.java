package dev.holdup.cli;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonParser;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import programs.lifecycle.Faulty;
import programs.lifecycle.Service;

@Execution(CONCURRENT)
class CommandsIT {
  @TempDir Path folder;

  @Test
  void topAndReportNeedOnlyThePidAndPrintPlainText() throws Exception {
    Launch launch =
        Launch.brief(Service.class, "odd names")
            .options("port=off")
            .flags("-XX:+DisableAttachMechanism", "-Djava.io.tmpdir=" + folder);
    try (Child child = launch.start()) {
      child.runTo("ready");
      eventually(
          () -> {
            String top = Cli.run("top", child.pid(), "--interval", "0.5").succeeded();
            assertThat(top).containsOnlyOnce("WAIT/S").contains("evil\\u001b[2J\\u000aname");
            assertThat(top.lines().dropWhile(line -> !line.contains("WAIT/S")).toList().get(1))
                .contains(Service.class.getName() + ".PERMITS", "1/1");
            assertThat(top.lines()).allMatch(line -> line.matches("[ -~]*"));
          });
      String report = Cli.run("report", child.pid(), "--fail-on", "any").succeeded();
      assertThat(report).contains("No findings", "evil\\u001b").doesNotContain("\033");
    }
  }

  @Test
  void aReportIsSavedAndRenderedLaterAndNeverHasTheToken() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "open-sesame");
    Path saved = folder.resolve("incident");
    try (Child child = Launch.brief(Faulty.class).options("token-file=" + token).start()) {
      child.runTo("done");
      eventually(
          () -> {
            Cli json = Cli.run("report", child.pid(), "--json", "--fail-on", "unmatched_release");
            assertThat(json.status()).isEqualTo(5);
            Files.writeString(saved, json.out());
          });
      assertThat(Cli.attach(child, "") + child.stderr() + Files.readString(saved))
          .doesNotContain("open-sesame");
    }
    assertThat(JsonParser.parseString(Files.readString(saved)).getAsJsonObject().has("format"))
        .isTrue();
    assertThat(Cli.run("report", saved, "--fail-on", "deadlock").succeeded())
        .contains("unmatched_release (confirmed) on " + Faulty.PERMITS_NAME)
        .contains("at programs.lifecycle.Faulty.work(Faulty.java:");
  }

  @Test
  void listsJvmsAndFindsOneByPartOfItsName() throws Exception {
    String name = UUID.randomUUID().toString();
    try (Child watched = fromJar(name + "-watched.jar").start();
        Child plain = fromJar(name + "-plain.jar").withoutAgent().start()) {
      watched.runTo("done");
      plain.runTo("done");
      int release = Runtime.version().feature();
      assertThat(Cli.run("list").succeeded())
          .containsPattern(watched.pid() + " +(" + release + "|\\?) +yes +.*-watched.jar")
          .containsPattern(plain.pid() + " +(" + release + "|\\?) +no +.*-plain.jar")
          .doesNotContain("a-secret");
      assertThat(Cli.run("report", name + "-WATCH").succeeded()).contains(Faulty.PERMITS_NAME);

      Cli ambiguous = Cli.run("report", name);
      assertThat(ambiguous.status()).isEqualTo(3);
      assertThat(ambiguous.err()).contains(watched.pid() + " (", plain.pid() + " (");

      Cli absent = Cli.run("top", name + "-plain");
      assertThat(absent.status()).isEqualTo(4);
      assertThat(absent.err()).contains("attach " + plain.pid());
      assertThat(Path.of("/tmp/.java_pid" + plain.pid())).doesNotExist();
    }
  }

  private Launch fromJar(String name) throws Exception {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    main.put(Attributes.Name.MAIN_CLASS, Faulty.class.getName());
    main.put(Attributes.Name.CLASS_PATH, Launch.locationOf(Faulty.class).toUri().toString());
    Path jar = folder.resolve(name);
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return Launch.command("-jar", jar.toString(), "--password=a-secret");
  }

  @Test
  void theVersionIsTheJars() throws Exception {
    assertThat(Cli.run("--version").succeeded().strip()).matches("Holdup \\d+\\.\\d+\\.\\d+.*");
  }
}
