package dev.holdup.base.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsFuzzTest {
  private static final List<String> PIECES =
      List.of(
          "=",
          ",",
          ";",
          ":",
          ".",
          " ",
          "\\",
          "\\u",
          "\"",
          "#",
          "\n",
          "\0",
          "*",
          "()",
          "[",
          "]",
          "@",
          "%",
          "é",
          "İ",
          "\uFEFF",
          "lock.",
          "-",
          "0",
          "7",
          "99999999999999999999",
          "ms",
          "d",
          "off",
          "env",
          "true",
          "http://",
          "monitor",
          "deadlock",
          "a.B");

  private final Random random = new Random(20_260_301);
  private final List<String> problems = new ArrayList<>();
  @TempDir Path folder;

  private String noise(List<String> pieces, int most) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(most + 1); i > 0; i--) {
      text.append(pieces.get(random.nextInt(pieces.size())));
    }
    return text.toString();
  }

  private String key() {
    return switch (random.nextInt(4)) {
      case 0 -> noise(PIECES, 4);
      case 1 ->
          "lock."
              + noise(PIECES, 3)
              + '.'
              + LockKey.values()[random.nextInt(LockKey.values().length)].key();
      default -> Option.values()[random.nextInt(Option.values().length)].key();
    };
  }

  private String setting() {
    return key() + '=' + noise(PIECES, 4);
  }

  @Test
  void anyInputGivesUsableOptions() throws IOException {
    for (int round = 0; round < 3000; round++) {
      Path file = Files.writeString(folder.resolve("f"), setting() + '\n' + setting());
      Properties system = new Properties();
      system.setProperty("holdup." + key(), noise(PIECES, 3));
      String variable = Option.values()[random.nextInt(Option.values().length)].variable();
      String arguments = "config=" + file + ',' + setting() + ',' + setting();
      problems.clear();

      Options options =
          Options.read(arguments, system, Map.of(variable, noise(PIECES, 3)), problems::add);
      Arguments.forAttach(arguments, folder, problems::add);

      assertThat(options.port().orElse(0)).as(arguments).isBetween(0, 65535);
      assertThat(options.host()).as(arguments).isNotBlank();
      assertThat(options.tuning().kinds()).as(arguments).isNotEmpty();
      assertThat(options.tuning().leak()).as(arguments).isPositive();
      assertThat(options.tuning().slow()).as(arguments).isPositive();
      assertThat(problems)
          .as(arguments)
          .allMatch(line -> line.length() < 1000 && !line.contains("null"));
    }
  }

  @Test
  void theLineThatAFindingPrintsWorksInFileAndArguments() throws IOException {
    List<String> pieces =
        List.of("a", "B", ".", ":", "=", " ", "\\", "u", "$", "()", "#", "é", "limit");
    for (int round = 0; round < 500; round++) {
      String lock = 'x' + noise(pieces, 8);
      String line = LockOptions.line(lock, "mute", "long_hold");
      Path file = Files.writeString(folder.resolve("f"), line);
      for (String arguments :
          List.of("config=" + file, line, Arguments.forAttach(line, folder, problems::add))) {
        Options options = Options.read(arguments, new Properties(), Map.of(), problems::add);
        assertThat(options.tuning().locks()).as(line).containsOnlyKeys(lock);
      }
      assertThat(problems).isEmpty();
    }
  }
}
