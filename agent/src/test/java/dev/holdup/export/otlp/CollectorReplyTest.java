package dev.holdup.export.otlp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectorReplyTest {
  @Test
  void readsTheFinalStatusAndTheDelay() throws IOException {
    assertThat(read("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 429 Slow\r\nRETRY-AFTER: 7\r\n\r\nbody"))
        .isEqualTo(new CollectorReply(429, 7, false, 0));
    assertThat(read("HTTP/1.0 503\nRetry-After: soon\n\n"))
        .isEqualTo(new CollectorReply(503, 0, false, 0));
  }

  @Test
  void aDateToRetryAtCountsFromTheCollectorsOwnClock() throws IOException {
    String head = "HTTP/1.1 503\r\nRetry-After: Sat, 01 Jan 2000 00:00:30 GMT\r\n";
    assertThat(read(head + "Date: Sat, 01 Jan 2000 00:00:00 GMT\r\n\r\n").retryAfterSeconds())
        .isEqualTo(30);
    assertThat(read(head + "\r\n").retryAfterSeconds()).isZero();
  }

  @Test
  void aPartialSuccessIsReadHoweverItsBodyIsFramed() throws IOException {
    String body = new String(Collector.partialSuccess(300), ISO_8859_1);
    String chunks =
        "3;x=y\r\n%s\r\n%X\r\n%s\r\n0\r\n\r\n"
            .formatted(body.substring(0, 3), body.length() - 3, body.substring(3));
    for (String rest :
        List.of(
            "Content-Length: " + body.length() + "\r\n\r\n" + body,
            "Transfer-Encoding: Chunked\r\n\r\n" + chunks,
            "\r\n" + body,
            "Content-Length: 99\r\n\r\n" + body.substring(0, 8))) {
      assertThat(read("HTTP/1.1 200 OK\r\n" + rest).rejected()).as(rest).isEqualTo(300);
    }
  }

  @Test
  void anyOtherBodyIsAFullSuccess() throws IOException {
    String warning = new String(Collector.partialSuccess(0), ISO_8859_1);
    for (String body :
        List.of(
            "", "\n\0", warning, "OK", "{\"partialSuccess\":{}}", "\n<html>", "x".repeat(99_999))) {
      assertThat(read("HTTP/1.1 200 OK\r\n\r\n" + body))
          .isEqualTo(new CollectorReply(200, 0, false, 0));
    }
  }

  @Test
  void grpcsErrorsAreNoSuccessThoughTheirStatusIs200() throws IOException {
    CollectorReply reply = read("HTTP/1.1 200 OK\r\ncontent-type: application/grpc\r\n\r\n");

    assertThat(reply.accepted()).isFalse();
    assertThat(reply.grpc()).isTrue();
  }

  @Test
  void anythingElseIsAnErrorThatQuotesNothing() {
    assertThatIOException()
        .isThrownBy(() -> read("hello\n\n"))
        .withMessage("the reply is not HTTP");
    assertThatIOException()
        .isThrownBy(() -> read("x".repeat(70_000)))
        .withMessageContaining("HTTP");
    assertThatIOException().isThrownBy(() -> read("HTTP/1.1 2")).withMessageContaining("closed");
  }

  private static CollectorReply read(String text) throws IOException {
    InputStream in = new ByteArrayInputStream(text.getBytes(ISO_8859_1));
    return CollectorReply.read(in, () -> in);
  }
}
