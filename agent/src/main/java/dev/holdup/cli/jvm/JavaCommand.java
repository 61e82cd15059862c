package dev.holdup.cli.jvm;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a JVM was started with, less the application's arguments, which may hold secrets.
 *
 * @param main the main class, jar, module or source file
 */
public record JavaCommand(List<String> flags, String main) {
  /** The launcher's options whose value is the next word. */
  private static final Set<String> WITH_VALUE =
      Set.of(
          "-cp",
          "-classpath",
          "--class-path",
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--add-exports",
          "--add-opens",
          "--add-reads",
          "--patch-module",
          "--limit-modules",
          "--enable-native-access",
          "--source");

  private static final String MODULE = "--module=";
  private static final Pattern WORD =
      Pattern.compile("#.*|((?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++)");

  /** The words of an argument file or a variable, less comments and quotes. */
  public static List<String> split(String text) {
    return WORD.matcher(text)
        .results()
        .filter(word -> word.group(1) != null)
        .map(word -> word.group().replaceAll("[\"']", ""))
        .toList();
  }

  /** Reads a command line. A program other than {@code java}, such as javac, is its own main. */
  public static JavaCommand parse(String program, List<String> words) {
    if (!program.matches("(.*/)?java")) {
      return new JavaCommand(List.of(), program.substring(program.lastIndexOf('/') + 1));
    }
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (WITH_VALUE.contains(word)) {
        i++;
      } else if (word.startsWith(MODULE)) {
        return new JavaCommand(words.subList(0, i), word.substring(MODULE.length()));
      } else if (!word.startsWith("-")) {
        return new JavaCommand(words.subList(0, i), word);
      }
    }
    return new JavaCommand(words, program);
  }
}
