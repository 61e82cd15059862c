package dev.holdup.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import programs.lifecycle.Faulty;
import programs.lifecycle.Fetcher;

/** Who may read the default port, with real users and the kernel's own tables. */
@Execution(CONCURRENT)
class PortAccessIT {
  private static final Path OWN_JAVA = Path.of(System.getProperty("java.home"));

  @TempDir Path folder;

  @Test
  @Tag("full")
  void anotherUserGetsOnlyTheMetricsUnlessGivenTheUrlThatListPrints() throws Exception {
    Path nobody = Wrapped.asNobody(folder);
    Wrapped.openCopy(folder);
    try (Child child = Launch.brief(Faulty.class).start()) {
      child.runTo("done");
      String plain = plainUrl(child);
      String secret = secretUrl(child, Cli.run("list").succeeded());

      List<String> replies =
          fetch(
              nobody,
              plain + "metrics",
              secret,
              secret + "api/report",
              plain,
              plain + "api/report",
              plain + "api/profile",
              plain + "page/history",
              plain + "0".repeat(32) + "/api/report");

      assertThat(replies.subList(0, 3)).containsOnly("200");
      assertThat(replies.subList(3, 8))
          .allMatch(reply -> reply.matches("403 .*list.*token-file.*"));
      assertThat(child.stderr() + child.get("/api/report"))
          .contains(plain, Faulty.PERMITS_NAME)
          .doesNotContain(secret.substring(plain.length()));
    }
  }

  @Test
  void theJvmsOwnUserAndRootNeedNothing() throws Exception {
    Path nobody = Wrapped.asNobody(folder);
    Path jar = Wrapped.openCopy(folder);
    int port = Launch.freePort();
    Launch launch = copied(Faulty.class, nobody).flags("-javaagent:" + jar + "=port=" + port);
    try (Child child = launch.start()) {
      child.runTo("done");
      String report = "http://127.0.0.1:" + port + "/api/report";
      assertThat(fetch(nobody, report)).containsExactly("200");
      assertThat(fetch(OWN_JAVA, report)).containsExactly("200");
    }
  }

  @Test
  @Tag("full")
  void onASystemWithoutProcTheStartUpLineHasTheSecretAndEveryoneNeedsIt() throws Exception {
    // Without /proc, the launcher must be told where its libraries are.
    Path home =
        Wrapped.withMounts(
            folder,
            "mount -t tmpfs none /proc && export LD_LIBRARY_PATH=" + OWN_JAVA.resolve("lib"));
    Wrapped.openCopy(folder);
    try (Child child = Launch.brief(Faulty.class).javaHome(home).start()) {
      child.runTo("done");
      String secret = secretUrl(child, child.stderr());
      assertThat(Cli.run(Cli.launch("list").javaHome(home)).succeeded()).contains(secret);
      assertThat(fetch(OWN_JAVA, secret + "api/report", plainUrl(child) + "api/report"))
          .map(reply -> reply.substring(0, 3))
          .containsExactly("200", "403");
    }
  }

  @Test
  @Tag("full")
  void inAUserNamespaceTheStartUpLineHasTheSecretForThoseOutside() throws Exception {
    try (Child child =
        Launch.brief(Faulty.class).javaHome(Wrapped.withMounts(folder, "true")).start()) {
      child.runTo("done");
      String secret = secretUrl(child, child.stderr());
      assertThat(child.get("/api/report")).contains(Faulty.PERMITS_NAME);

      Path nobody = Wrapped.asNobody(folder.resolve("outside"));
      Wrapped.openCopy(folder);
      assertThat(fetch(nobody, secret + "api/report", plainUrl(child) + "api/report"))
          .map(reply -> reply.substring(0, 3))
          .containsExactly("200", "403");
    }
  }

  private static String plainUrl(Child child) {
    return "http://127.0.0.1:" + child.port() + "/";
  }

  private static String secretUrl(Child child, String text) {
    Matcher url = Pattern.compile(Pattern.quote(plainUrl(child)) + "[0-9a-f]{32}/").matcher(text);
    assertThat(url.find()).as("a URL with a secret in %s", text).isTrue();
    return url.group();
  }

  /** Runs a program from the copy that every user can read. */
  private Launch copied(Class<?> program, Path javaHome) {
    return Launch.command(program.getName()).withoutAgent().classPath(folder).javaHome(javaHome);
  }

  private List<String> fetch(Path javaHome, String... urls) throws Exception {
    return Cli.run(copied(Fetcher.class, javaHome).arguments(urls)).succeeded().lines().toList();
  }
}
