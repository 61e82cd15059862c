package dev.holdup.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What the product can say. Messages are put together from string literals, names and numbers, so a
 * sample must be a row of <em>whole</em> literals with names and numbers between them. Only next to
 * a {@code ...} may a literal be cut. Punctuation and line breaks are ignored.
 *
 * <p>A change goes unnoticed if its words can be pieced together from other literals, as can happen
 * to a phrase of two or three common words.
 */
final class Phrases {
  /** Stands for any name or number. */
  private static final String VALUE = "0";

  /** A string literal is group 1. The other alternatives skip comments, text blocks and chars. */
  private static final Pattern JAVA =
      Pattern.compile(
          "//[^\\n]*|/\\*.*?\\*/|\"{3}.*?\"{3}|'(?:\\\\.|[^'\\\\])++'|\"((?:\\\\.|[^\"\\\\])*+)\"",
          Pattern.DOTALL);

  private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\+u\\p{XDigit}{4}");
  private static final Pattern PLACEHOLDER = Pattern.compile("%[-,.\\d]*[sdfn%]");
  private static final Pattern QUOTED_OR_ARGUMENTS =
      Pattern.compile("\"[^\"\\s][^\"]*\"|(?<=\\w)\\([^()]*\\)");
  private static final Pattern TOKEN = Pattern.compile("\\w(?:\\S*\\w)?");
  private static final Pattern WORD = Pattern.compile("[A-Za-z][a-z_']*|[A-Z]+");
  private static final Pattern CUT = Pattern.compile("\\S*\\.\\.\\S*");

  /** A finding's lock, where its name would pass for a word. */
  private static final Pattern PLAIN_NAME = Pattern.compile("\\)\\s+on\\s+(\\w+)\\s+at\\s");

  private final Set<List<String>> phrases = new HashSet<>(Set.of(List.of(VALUE)));

  Phrases(Collection<String> literals) {
    for (String literal : literals) {
      for (String part : PLACEHOLDER.split(literal, -1)) {
        // A name may be joined to either end, as in "set lock." + name, and a noun may get an s.
        for (String start : List.of(part, VALUE + part)) {
          for (String end : List.of("", VALUE, "s")) {
            phrases.add(words(start + end));
          }
        }
      }
    }
  }

  /** From the source, since the integrations are compiled after the agent's tests have run. */
  static List<String> literals(Path source) throws IOException {
    return JAVA.matcher(Files.readString(source))
        .results()
        .map(match -> match.group(1))
        .filter(Objects::nonNull)
        .map(literal -> UNICODE_ESCAPE.matcher(literal).replaceAll(" ").translateEscapes())
        .toList();
  }

  /** The places in the sample from which the product has no words to go on. */
  List<String> unknown(String sample) {
    List<String> unknown = new ArrayList<>();
    String text = sample;
    for (MatchResult lock : PLAIN_NAME.matcher(sample).results().toList()) {
      text = text.replaceAll("\\b" + lock.group(1) + "\\b", VALUE);
    }
    String[] parts = CUT.split(text, -1);
    for (int i = 0; i < parts.length; i++) {
      List<String> words = words(parts[i]);
      int known = known(words, i > 0, i < parts.length - 1);
      if (known < words.size()) {
        unknown.add(String.join(" ", words.subList(known, Math.min(known + 15, words.size()))));
      }
    }
    return unknown;
  }

  /** How many of the words, from the first, are a row of phrases. */
  private int known(List<String> words, boolean cutBefore, boolean cutAfter) {
    BitSet ends = new BitSet();
    ends.set(0);
    for (int from = 0; from >= 0; from = ends.nextSetBit(from + 1)) {
      for (int to = from + 1; to <= words.size(); to++) {
        if (has(words.subList(from, to), cutBefore && from == 0, cutAfter && to == words.size())) {
          ends.set(to);
        }
      }
    }
    return ends.length() - 1;
  }

  private boolean has(List<String> words, boolean cutBefore, boolean cutAfter) {
    if (!cutBefore && !cutAfter) {
      return phrases.contains(words);
    }
    for (List<String> phrase : phrases) {
      int spare = phrase.size() - words.size();
      if (spare >= 0) {
        List<String> rest =
            phrase.subList(cutAfter ? 0 : spare, cutBefore ? phrase.size() : words.size());
        if (Collections.indexOfSubList(rest, words) >= 0) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<String> words(String text) {
    return TOKEN
        .matcher(QUOTED_OR_ARGUMENTS.matcher(text).replaceAll(VALUE))
        .results()
        .map(token -> WORD.matcher(token.group()).matches() ? token.group() : VALUE)
        .toList();
  }
}
