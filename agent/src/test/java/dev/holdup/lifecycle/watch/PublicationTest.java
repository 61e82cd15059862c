package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The test's thread plays the watchdog. */
class PublicationTest {
  private final Publication publication = new Publication();

  @Test
  void aRequestThatInsistsDoesSoUntilItIsAnswered() throws Exception {
    long scrape = ask(false);
    assertThat(publication.isInsisted()).isFalse();
    long look = ask(true);
    long laterScrape = ask(false);

    publication.answer(scrape, last -> last);
    assertThat(publication.isInsisted()).isTrue();

    publication.answer(look, last -> last);
    assertThat(publication.isInsisted()).isFalse();
    assertThat(publication.wanted()).isEqualTo(laterScrape);
    publication.answer(laterScrape, last -> last);
  }

  private long ask(boolean insist) throws Exception {
    long before = publication.wanted();
    Thread watchdog = Thread.currentThread();
    var unused =
        CompletableFuture.runAsync(
            () -> publication.fresh(watchdog, insist), task -> new Thread(task).start());
    eventually(() -> assertThat(publication.wanted()).isGreaterThan(before));
    return publication.wanted();
  }
}
