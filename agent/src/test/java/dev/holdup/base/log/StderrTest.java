package dev.holdup.base.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Eventually;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StderrTest {
  private final List<String> written = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Thread> writer = new CompletableFuture<>();
  private final CompletableFuture<Boolean> readable = new CompletableFuture<>();
  private final Stderr stderr = new Stderr(new Pipe(), 10);

  /** Blocks until it is readable, and fails to write the word "lost". */
  private final class Pipe extends OutputStream {
    @Override
    public void write(int one) {
      throw new AssertionError("a message is one write, so that no other line gets inside it");
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      writer.complete(Thread.currentThread());
      readable.join();
      String line = new String(bytes, from, length, UTF_8).strip();
      if (line.equals("lost")) {
        throw new IOException("Resource temporarily unavailable");
      }
      written.add(line);
    }
  }

  @Test
  void aMessageOfAnyLengthIsWrittenAndTheThreadEnds() throws InterruptedException {
    readable.complete(true);
    stderr.accept("longer than all the room");
    writer.join().join();
    assertThat(written).containsExactly("longer than all the room");
  }

  @Test
  void aStalledReaderStopsNobodyAndIsToldOnceWhatItMissed() throws InterruptedException {
    stderr.accept("first");
    Thread stuck = writer.join();
    for (int i = 0; i < 1000; i++) {
      stderr.accept("no. " + i);
    }
    stderr.flush();
    assertThat(written).isEmpty();
    readable.complete(true);
    stuck.join();
    assertThat(written)
        .containsExactly(
            "first",
            "holdup: 998 messages were not logged because stderr was not being read; the report has the findings and incidents",
            "no. 0",
            "no. 1");
  }

  @Test
  void aWriteThatFailsIsToldOfWhenOneWorks() throws Exception {
    readable.complete(true);
    stderr.accept("lost");
    writer.join().join();
    stderr.accept("next");
    Eventually.eventually(() -> assertThat(written).hasSize(2));
    assertThat(written.get(1)).startsWith("holdup: 1 message was not logged");
  }
}
