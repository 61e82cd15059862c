package dev.holdup.base.config;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Labelled;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * Reads values from text. Each method throws IllegalArgumentException for text it does not take.
 */
public final class Values {
  static final String BOOLEAN = "true or false";
  public static final String DURATION =
      "a time with its unit (us, ms, s, m, h or d), from 1us to 365d";
  static final String PREFIXES = "package or class prefixes, with ; between them";

  private Values() {}

  static void require(boolean acceptable) {
    if (!acceptable) {
      throw new IllegalArgumentException();
    }
  }

  /** Whether the text is the first of the only two words allowed. */
  static boolean either(String text, String yes, String no) {
    require(text.equalsIgnoreCase(yes) || text.equalsIgnoreCase(no));
    return text.equalsIgnoreCase(yes);
  }

  static long number(String text, long least, long most) {
    long number = Long.parseLong(text);
    require(number >= least && number <= most);
    return number;
  }

  static <E extends Labelled> E choice(String text, E[] choices) {
    for (E choice : choices) {
      if (choice.label().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw new IllegalArgumentException();
  }

  public static Duration duration(String text) {
    int end = 0;
    while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    Duration unit =
        switch (text.substring(end).strip().toLowerCase(Locale.ROOT)) {
          case "us", "µs" -> Duration.ofNanos(1000);
          case "ms" -> Duration.ofMillis(1);
          case "s" -> Duration.ofSeconds(1);
          case "m" -> Duration.ofMinutes(1);
          case "h" -> Duration.ofHours(1);
          case "d" -> Duration.ofDays(1);
          default -> throw new IllegalArgumentException();
        };
    long nanos = Math.round(Double.parseDouble(text.substring(0, end)) * (double) unit.toNanos());
    require(nanos >= 1000 && nanos <= Duration.ofDays(365).toNanos());
    return Duration.ofNanos(nanos);
  }

  /**
   * Splits a list at semicolons, and at commas, which only agent arguments reserve for themselves.
   */
  static List<String> items(String text) {
    List<String> items = new ArrayList<>();
    for (StringTokenizer parts = new StringTokenizer(text, ";,"); parts.hasMoreTokens(); ) {
      String item = parts.nextToken().strip();
      if (!item.isEmpty()) {
        items.add(item);
      }
    }
    return items;
  }

  static Set<Kind> kinds(String text) {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    for (String item : items(text)) {
      switch (item.toLowerCase(Locale.ROOT)) {
        case "semaphore" -> kinds.add(Kind.SEMAPHORE);
        case "monitor" -> kinds.add(Kind.MONITOR);
        case "pool" -> kinds.add(Kind.POOL);
        case "executor" -> kinds.add(Kind.EXECUTOR);
        case "lock" -> kinds.addAll(List.of(Kind.REENTRANT_LOCK, Kind.READ_LOCK, Kind.WRITE_LOCK));
        default -> throw new IllegalArgumentException();
      }
    }
    require(!kinds.isEmpty());
    return Set.copyOf(kinds);
  }

  /** Takes {@code com.acme.*} for the {@code com.acme.} that it means. */
  static List<String> prefixes(String text) {
    List<String> prefixes = new ArrayList<>();
    for (String item : items(text)) {
      prefixes.add(javaName(item.endsWith("*") ? item.substring(0, item.length() - 1) : item));
    }
    return List.copyOf(prefixes);
  }

  /** Takes a method with or without the brackets that a lock's name gives it. */
  static List<String> methods(String text) {
    List<String> methods = new ArrayList<>();
    for (String item : items(text)) {
      String method = javaName(item.endsWith("()") ? item.substring(0, item.length() - 2) : item);
      require(method.lastIndexOf('.') > 0 && !method.endsWith("."));
      methods.add(method);
    }
    require(!methods.isEmpty());
    return methods;
  }

  private static String javaName(String name) {
    require(consistsOf(name, "._$-<>") && !name.startsWith("."));
    return name;
  }

  static String host(String text) {
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    String host = bracketed ? text.substring(1, text.length() - 1) : text;
    boolean withPort = host.contains(":") && host.indexOf(':') == host.lastIndexOf(':');
    require(consistsOf(host, ".:%_-") && !withPort);
    return host;
  }

  private static boolean consistsOf(String text, String punctuation) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && punctuation.indexOf(c) < 0) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  static String url(String text) {
    // URI finds no host in a name with an underscore, such as Docker Compose gives.
    URI server = URI.create(text.replace('_', 'x'));
    require(server.getHost() != null && server.getPort() <= 65535);
    either(String.valueOf(server.getScheme()), "http", "https");
    return text;
  }

  static String text(String text) {
    require(!text.isEmpty());
    return text;
  }

  static Path path(Setting setting) {
    return setting.folder().resolve(text(setting.value()));
  }

  /** With this process's pid for each {@code %p}, as in the JVM's own file options. */
  static Path pathWithPid(Setting setting) {
    String pid = Long.toString(ProcessHandle.current().pid());
    return setting.folder().resolve(text(setting.value()).replace("%p", pid));
  }
}
