package dev.holdup.export.http;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The head of an HTTP/1 request. No route takes a body.
 *
 * @param headers by lower-case name, repeats joined with commas
 * @param client the address that the connection came from
 * @param server the address that it was made to
 */
record RequestHead(
    String method,
    String path,
    String query,
    Map<String, String> headers,
    InetSocketAddress client,
    InetSocketAddress server) {
  private static final String TOKEN = "[\\w!#$%&'*+.^`|~-]+";
  private static final Pattern FIRST_LINE = Pattern.compile("(" + TOKEN + ") (\\S+) HTTP/1\\.\\d");
  private static final Pattern FIELD = Pattern.compile("(" + TOKEN + "):([^\\r\\x00]*)");

  /** A path, alone or in a whole URL as a proxy may pass it on. A URL has no user name here. */
  private static final Pattern TARGET =
      Pattern.compile("(?:(?i:https?)://([^/?#@:][^/?#@]*)|(?=/))(/[^?]*)?(?:\\?(\\S*))?");

  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  /** Null if the text is not a request. */
  static @Nullable RequestHead parse(
      String head, InetSocketAddress client, InetSocketAddress server) {
    List<String> lines = List.of(head.strip().split("\r?\n", -1));
    Matcher first = FIRST_LINE.matcher(lines.get(0));
    Map<String, String> headers = fields(lines.subList(1, lines.size()));
    if (!first.matches() || headers == null) {
      return null;
    }
    String method = first.group(1);
    Matcher target = TARGET.matcher(first.group(2));
    if (!target.matches()) {
      boolean needsNoPath = method.equals("OPTIONS") || method.equals("CONNECT");
      return needsNoPath ? new RequestHead(method, "", "", headers, client, server) : null;
    }
    if (target.group(1) != null) {
      // RFC 9112, 3.2.2: the URL's host counts, and the header does not.
      headers.put("host", target.group(1));
    }
    return new RequestHead(
        method,
        target.group(2) == null ? "/" : plain(target.group(2)),
        plain(Objects.requireNonNullElse(target.group(3), "")),
        headers,
        client,
        server);
  }

  RequestHead withPath(String other) {
    return new RequestHead(method, other, query, headers, client, server);
  }

  /**
   * Parses the headers. Returns null if they are malformed or ambiguous, as two Host headers are,
   * since a proxy in front might have read them differently.
   */
  private static @Nullable Map<String, String> fields(List<String> lines) {
    Map<String, String> headers = new HashMap<>();
    for (String line : lines) {
      Matcher field = FIELD.matcher(line);
      if (!field.matches()) {
        return null;
      }
      String name = field.group(1).toLowerCase(Locale.ROOT);
      if (name.equals("host") && headers.containsKey(name)) {
        return null;
      }
      headers.merge(name, field.group(2).strip(), (a, b) -> a + ", " + b);
    }
    boolean framed =
        headers.getOrDefault("content-length", "0").matches("\\d+")
            && headers.getOrDefault("transfer-encoding", "chunked").matches("(?i)(.*[, ])?chunked");
    return framed ? headers : null;
  }

  /** Decodes the escapes of letters, digits and {@code -._~}, which mean the same either way. */
  private static String plain(String path) {
    return ESCAPE
        .matcher(path)
        .replaceAll(
            escape -> {
              String character = Character.toString(Integer.parseInt(escape.group(1), 16));
              return character.matches("[\\w.~-]") ? character : escape.group();
            });
  }

  /** The first value of this name in the query. */
  String parameter(String name, String otherwise) {
    return Stream.of(query.split("&", -1))
        .filter(pair -> pair.startsWith(name + '='))
        .map(pair -> pair.substring(name.length() + 1))
        .findFirst()
        .orElse(otherwise);
  }

  /** Empty if absent. */
  String header(String lowerCaseName) {
    return headers.getOrDefault(lowerCaseName, "");
  }
}
