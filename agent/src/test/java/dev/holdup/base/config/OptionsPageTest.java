package dev.holdup.base.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsPageTest {
  private static final Path PAGE = Path.of("../docs/reference/options.md");

  @Test
  void tablesAreTheDefinitions() throws IOException {
    List<String> rows = new ArrayList<>();
    for (Option option : Option.values()) {
      String fallback = option.fallback().isEmpty() ? "none" : '`' + option.fallback() + '`';
      rows.add(
          "| `%s` | %s | %s | %s |"
              .formatted(option.key(), fallback, option.accepts(), option.meaning()));
    }
    for (LockKey key : LockKey.values()) {
      rows.add("| `lock.NAME.%s` | %s | %s |".formatted(key.key(), key.accepts(), key.meaning()));
    }
    for (PoolKey key : PoolKey.values()) {
      rows.add("| `pool.NAME.%s` | %s | %s |".formatted(key.key(), key.accepts(), key.meaning()));
    }

    assertThat(Files.readAllLines(PAGE))
        .filteredOn(line -> line.startsWith("| `"))
        .containsExactlyElementsOf(rows);
  }

  @Test
  void exampleFileHasNoProblem(@TempDir Path folder) throws IOException {
    String example = Files.readString(PAGE).split("```properties", 2)[1].split("```", 2)[0];
    Path file = Files.writeString(folder.resolve("holdup.properties"), example);
    List<String> problems = new ArrayList<>();
    Options options = Options.read("config=" + file, new Properties(), Map.of(), problems::add);
    assertThat(problems).isEmpty();
    assertThat(options.tuning().locks()).containsKey("resilience4j.bulkhead:payments").hasSize(3);
  }

  @Test
  void quotedProblemsAreReal() throws IOException {
    Properties system = new Properties();
    system.setProperty("holdup.max-lock", "9");
    List<String> lines = new ArrayList<>();
    Options.read("leak=90", system, Map.of(), problem -> lines.add("holdup: " + problem));
    assertThat(Files.readAllLines(PAGE))
        .filteredOn(line -> line.startsWith("holdup: "))
        .containsExactlyInAnyOrderElementsOf(lines);
  }
}
