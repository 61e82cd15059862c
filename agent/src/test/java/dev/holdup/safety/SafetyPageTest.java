package dev.holdup.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SafetyPageTest {
  private static final Pattern TEST = Pattern.compile("`(\\w+)\\.(\\w+)`");

  /** By their sources, since the sample's tests are compiled after this runs. */
  @Test
  void everyHarmNamesTestsThatExist() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String module : List.of("agent", "sample-app")) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src/test/java"))) {
        files.forEach(sources::add);
      }
    }
    List<String> rows =
        Files.readAllLines(Path.of("../docs/reference/safety.md")).stream()
            .filter(line -> line.startsWith("| "))
            .skip(1)
            .toList();

    List<String> missing = new ArrayList<>();
    for (String row : rows) {
      List<MatchResult> tests =
          TEST.matcher(row.substring(row.lastIndexOf(" | "))).results().toList();
      assertThat(tests).as(row).isNotEmpty();
      for (MatchResult test : tests) {
        if (!declares(sources, test.group(1), test.group(2))) {
          missing.add(test.group());
        }
      }
    }
    assertThat(rows).isNotEmpty();
    assertThat(missing).isEmpty();
  }

  private static boolean declares(List<Path> sources, String type, String method)
      throws IOException {
    for (Path source : sources) {
      if (source.endsWith(type + ".java")
          && Files.readString(source).contains(" void " + method + "(")) {
        return true;
      }
    }
    return false;
  }
}
