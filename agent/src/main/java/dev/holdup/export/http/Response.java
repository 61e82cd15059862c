package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** A whole response. Every one, errors too, carries the same protective headers. */
final class Response implements Answer {
  /**
   * The content security policy lets the page run only its own scripts, forbids framing, and makes
   * the browser refuse any string as markup. So a thread's name is always shown as text.
   */
  private static final String ALWAYS =
      """
      Connection: close\r
      Cache-Control: no-store\r
      Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
      img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
      frame-ancestors 'none'; require-trusted-types-for 'script'\r
      Cross-Origin-Resource-Policy: same-origin\r
      Referrer-Policy: no-referrer\r
      X-Content-Type-Options: nosniff\r
      """;

  private final StringBuilder head = new StringBuilder("HTTP/1.1 ");
  private byte[] body;

  private Response(String status, String type, byte[] body) {
    this.body = body;
    head.append(status).append("\r\n").append(ALWAYS);
    with("Date", date(Instant.now()));
    with("Content-Type", type);
  }

  /**
   * Formats the Date header by hand. A formatter that knows the names of days and months would load
   * the locale providers before the application can choose them.
   */
  static String date(Instant time) {
    OffsetDateTime utc = time.atOffset(ZoneOffset.UTC);
    String iso = time.truncatedTo(ChronoUnit.SECONDS).toString();
    return String.join(
        " ",
        abbreviation(utc.getDayOfWeek()) + ',',
        iso.substring(8, 10),
        abbreviation(utc.getMonth()),
        iso.substring(0, 4),
        iso.substring(11, 19),
        "GMT");
  }

  private static String abbreviation(Enum<?> word) {
    return word.name().charAt(0) + word.name().substring(1, 3).toLowerCase(Locale.ROOT);
  }

  static Response ok(String type, byte[] body) {
    return new Response("200 OK", type, body);
  }

  static Response json(String document) {
    return ok("application/json", document.getBytes(UTF_8));
  }

  /** A refusal, with a sentence that says what to do about it. */
  static Response error(String status, String advice) {
    return new Response(status, "text/plain; charset=utf-8", (advice + '\n').getBytes(UTF_8));
  }

  Response with(String header, String value) {
    head.append(header).append(": ").append(value).append("\r\n");
    return this;
  }

  Response gzipped() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new FastGzip(packed)) {
      gzip.write(body);
    }
    body = packed.toByteArray();
    return with("Content-Encoding", "gzip");
  }

  ByteBuffer encode(boolean withBody) {
    byte[] start = (head + "Content-Length: " + body.length + "\r\n\r\n").getBytes(US_ASCII);
    int length = withBody ? body.length : 0;
    return ByteBuffer.allocate(start.length + length).put(start).put(body, 0, length).flip();
  }

  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(ByteArrayOutputStream out) throws IOException {
      super(out, 8192);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
