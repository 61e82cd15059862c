package dev.holdup.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** The separate project, in a folder of its own. It knows Holdup only as installed artifacts. */
final class Project {
  static final Path INSTALLED = Path.of(System.getProperty("installed", ""));
  static final String VERSION = System.getProperty("holdup-version");

  private static final Path SOURCES = Path.of("src/test/java/shop");
  private static final Pattern MARK = Pattern.compile("// (\\w+) in (\\w+)$");
  private static final Pattern FAILURE =
      Pattern.compile("AssertionError: (\\w+) on .*\\R\\s+at .*\\((.*)\\)");

  private final Path folder;

  /** Takes the lines of its {@code junit-platform.properties}. */
  Project(Path folder, String... settings) throws IOException {
    this.folder = folder;
    copy(Path.of("src/test/project"), folder);
    copy(SOURCES, Files.createDirectories(folder.resolve(SOURCES)));
    Files.write(
        Files.createDirectories(folder.resolve("src/test/resources"))
            .resolve("junit-platform.properties"),
        List.of(settings));
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : list(from)) {
      Files.copy(file, to.resolve(file.getFileName()));
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  /** By test, the type and the line that the sources mark, as in {@code deadlock Cache.java:7}. */
  static Map<String, String> faults() throws IOException {
    return faults(list(SOURCES));
  }

  static Map<String, String> faults(List<Path> sources) throws IOException {
    Map<String, String> faults = new TreeMap<>();
    for (Path source : sources) {
      List<String> lines = Files.readAllLines(source);
      for (int i = 0; i < lines.size(); i++) {
        Matcher mark = MARK.matcher(lines.get(i));
        if (mark.find()) {
          faults.put(mark.group(2), mark.group(1) + ' ' + source.getFileName() + ':' + (i + 1));
        }
      }
    }
    return faults;
  }

  /** Runs its tests, and returns those that failed in the same form. */
  Map<String, String> maven(String junit, String... arguments) throws Exception {
    // The user's repository is shared but for Holdup itself, of which it may have another build.
    Path repository = Files.createDirectory(folder.resolve("repository"));
    for (Path group : list(Path.of(System.getProperty("maven.repository")))) {
      if (!group.endsWith("dev")) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    Files.createSymbolicLink(repository.resolve("dev"), INSTALLED.resolve("dev"));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "-B",
                "test",
                "-Dmaven.repo.local=" + repository,
                "-DholdupVersion=" + VERSION,
                "-DjunitVersion=" + junit));
    command.addAll(List.of(arguments));
    try {
      return run(command, "target/surefire-reports");
    } finally {
      for (Path link : list(repository)) {
        if (Files.isSymbolicLink(link)) {
          Files.delete(link);
        }
      }
    }
  }

  Map<String, String> gradle(String executable, String junit) throws Exception {
    return run(
        List.of(
            executable,
            "--no-daemon",
            "test",
            "-Pinstalled=" + INSTALLED,
            "-PholdupVersion=" + VERSION,
            "-PjunitVersion=" + junit),
        "build/test-results/test");
  }

  private Map<String, String> run(List<String> command, String reports) throws Exception {
    Path log = folder.resolve("build.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    // The options of the build that runs this test must not decide how the other ends.
    builder.environment().remove("MAVEN_OPTS");
    Process build = builder.start();
    try {
      assertThat(build.waitFor(5, TimeUnit.MINUTES))
          .as("the build ends%n%s", Files.readString(log))
          .isTrue();
    } finally {
      build.descendants().forEach(ProcessHandle::destroyForcibly);
      build.destroyForcibly();
    }
    assertThat(build.exitValue()).as("the build fails").isNotZero();
    assertThat(folder.resolve(reports)).as(Files.readString(log)).isDirectory();
    Map<String, String> failed = new TreeMap<>();
    for (Path report : list(folder.resolve(reports))) {
      if (report.toString().endsWith(".xml")) {
        addFailures(report, failed);
      }
    }
    return failed;
  }

  private static void addFailures(Path report, Map<String, String> failed) throws Exception {
    Element suite =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getDocumentElement();
    for (String outcome : List.of("failure", "error")) {
      NodeList all = suite.getElementsByTagName(outcome);
      for (int i = 0; i < all.getLength(); i++) {
        String trace = all.item(i).getTextContent();
        Matcher top = FAILURE.matcher(trace.replaceFirst("^java.lang.", ""));
        String test =
            ((Element) all.item(i).getParentNode()).getAttribute("name").replace("()", "");
        failed.put(test, top.lookingAt() ? top.group(1) + ' ' + top.group(2) : trace);
      }
    }
  }
}
