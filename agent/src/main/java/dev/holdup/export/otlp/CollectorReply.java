package dev.holdup.export.otlp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

import io.opentelemetry.sdk.common.export.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What matters in a collector's reply. None of its text is kept, so none can be logged.
 *
 * @param retryAfterSeconds zero if the collector names no time
 * @param grpc whether the reply can only have come from a gRPC server
 * @param rejected the spans or points that the collector refused, of a request that it took
 */
record CollectorReply(int status, long retryAfterSeconds, boolean grpc, int rejected)
    implements HttpResponse {
  /** The most bytes read of a head or a body. The count of rejected items comes first in a body. */
  private static final int LONGEST = 64 * 1024;

  private static final int OK = 200;
  private static final int VERSION_NOT_SUPPORTED = 505;
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.\\d (\\d{3})");

  /** The rest of a reply, once its head has been read. */
  interface Body {
    InputStream open() throws IOException;
  }

  /**
   * Reads past any interim replies. The body is opened only if it may tell of a partial success.
   */
  static CollectorReply read(InputStream in, Body body) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int newlines = 0; newlines < 2; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the connection was closed without a reply");
      } else if (next == 0 && head.size() == 0) {
        // The length of an HTTP/2 frame, with which a gRPC server greets every connection.
        return new CollectorReply(VERSION_NOT_SUPPORTED, 0, true, 0);
      } else if (head.size() == LONGEST) {
        throw notHttp();
      }
      head.write(next);
      newlines = next == '\n' ? newlines + 1 : next == '\r' ? newlines : 0;
    }
    CollectorReply reply = parse(head.toString(ISO_8859_1), body);
    return reply.status < OK ? read(in, body) : reply;
  }

  private static CollectorReply parse(String head, Body body) throws ProtocolException {
    Matcher start = STATUS.matcher(head);
    if (!start.lookingAt()) {
      throw notHttp();
    }
    if (header(head, "content-type").startsWith("application/grpc")) {
      return new CollectorReply(VERSION_NOT_SUPPORTED, 0, true, 0);
    }
    int status = Integer.parseInt(start.group(1));
    int rejected = status == OK ? PartlyRejected.itemsIn(content(head, body)) : 0;
    return new CollectorReply(status, retryAfter(head), false, rejected);
  }

  /** A header's value in lower case, or empty if it is absent. */
  private static String header(String head, String name) {
    Matcher field = Pattern.compile("(?im)^" + name + ":(.*)$").matcher(head);
    return field.find() ? field.group(1).strip().toLowerCase(Locale.ROOT) : "";
  }

  /**
   * Retry-After in seconds. A date there is measured from the reply's Date, since clocks may
   * differ.
   */
  private static long retryAfter(String head) {
    String value = header(head, "retry-after");
    if (value.matches("\\d{1,18}")) {
      return Long.parseLong(value);
    } else if (value.isEmpty()) {
      return 0;
    }
    try {
      String date = header(head, "date");
      Instant sent = date.isEmpty() ? Instant.now() : RFC_1123_DATE_TIME.parse(date, Instant::from);
      Instant due = RFC_1123_DATE_TIME.parse(value, Instant::from);
      return Math.max(0, due.getEpochSecond() - sent.getEpochSecond());
    } catch (DateTimeException noDate) {
      return 0;
    }
  }

  /**
   * As much of the body as arrives. The request was accepted, so one that breaks off is no failure.
   */
  private static byte[] content(String head, Body body) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    try {
      InputStream in = body.open();
      if (header(head, "transfer-encoding").endsWith("chunked")) {
        for (int size = chunkSize(in); size > 0 && copy(in, size, content); ) {
          size = chunkSize(in);
        }
      } else {
        String length = header(head, "content-length");
        copy(in, length.matches("\\d{1,9}") ? Integer.parseInt(length) : LONGEST, content);
      }
    } catch (IOException brokenOff) {
      // The bytes read so far are used.
    }
    return content.toByteArray();
  }

  /** Zero for the last chunk, and for anything that is no chunk. */
  private static int chunkSize(InputStream in) throws IOException {
    String line = line(in);
    // An empty line ends the chunk before this one.
    String digits = (line.isEmpty() ? line(in) : line).split(";", 2)[0].strip();
    return digits.matches("0*\\p{XDigit}{1,7}") ? Integer.parseInt(digits, 16) : 0;
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c >= 0 && c != '\n' && line.length() < LONGEST; c = in.read()) {
      line.append((char) c);
    }
    return line.toString().strip();
  }

  /** False if the input ended first, or enough has been read. */
  private static boolean copy(InputStream in, int bytes, ByteArrayOutputStream out)
      throws IOException {
    for (int i = 0; i < bytes; i++) {
      int next = out.size() < LONGEST ? in.read() : -1;
      if (next < 0) {
        return false;
      }
      out.write(next);
    }
    return true;
  }

  private static ProtocolException notHttp() {
    return new ProtocolException("the reply is not HTTP");
  }

  boolean accepted() {
    return status / 100 == 2;
  }

  @Override
  public int getStatusCode() {
    return status;
  }

  @Override
  public String getStatusMessage() {
    return "";
  }

  @Override
  public byte[] getResponseBody() {
    return new byte[0];
  }
}
