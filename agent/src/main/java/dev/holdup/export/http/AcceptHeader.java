package dev.holdup.export.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What an {@code Accept} or {@code Accept-Encoding} header asks for (RFC 9110, 12.5). */
final class AcceptHeader {
  private static final String OPEN_METRICS = "application/openmetrics-text";

  /** One member of the list, in lower case. The version is empty if it names none. */
  private record Choice(String name, String version, double weight) {}

  private final List<Choice> choices = new ArrayList<>();

  AcceptHeader(String header) {
    for (String member : split(header.toLowerCase(Locale.ROOT), ',')) {
      List<String> parts = split(member, ';');
      Map<String, String> parameters = new HashMap<>();
      for (String part : parts.subList(1, parts.size())) {
        String[] pair = part.split("=", 2);
        parameters.put(pair[0].strip(), pair.length < 2 ? "" : pair[1].strip().replace("\"", ""));
      }
      // Looser than the grammar: the JDK's own client has long sent q=.2.
      String weight = parameters.getOrDefault("q", "1");
      if (weight.matches("\\d+\\.?\\d*|\\.\\d+")) {
        String version = parameters.getOrDefault("version", "");
        choices.add(new Choice(parts.get(0), version, Double.parseDouble(weight)));
      }
    }
  }

  /** Splits where the separator is outside quotes. */
  private static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    boolean quoted = false;
    boolean escaped = false;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == separator && !quoted) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
      quoted ^= c == '"' && !escaped;
      escaped = quoted && c == '\\' && !escaped;
    }
    parts.add(text.substring(start).strip());
    return parts;
  }

  /**
   * Whether OpenMetrics serves better than Prometheus's older text. A tie goes to OpenMetrics if it
   * is asked for by name, and a client that accepts neither gets the text.
   */
  boolean openMetrics() {
    // Prometheus long asked for OpenMetrics 1 as version 0.0.1.
    String versions = "|0\\.0\\.1|1(\\..*)?";
    double open = weight(versions, OPEN_METRICS, "application/*", "*/*");
    double text = weight(".*", "text/plain", "text/*", "*/*");
    return open > text || (open == text && weight(versions, OPEN_METRICS) > 0);
  }

  boolean gzip() {
    double gzip = weight("", "gzip", "x-gzip", "*");
    return gzip > 0 && gzip >= weight("", "identity", "*");
  }

  /** The weight of the first of these names that is listed with such a version, or else zero. */
  private double weight(String versions, String... closestFirst) {
    for (String name : closestFirst) {
      double best = -1;
      for (Choice choice : choices) {
        if (choice.name().equals(name) && choice.version().matches(versions)) {
          best = Math.max(best, choice.weight());
        }
      }
      if (best >= 0) {
        return best;
      }
    }
    return 0;
  }
}
