package sample.tour;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sample.load.Replies;
import sample.scene.Scene;
import sample.scene.SceneResult;

/** The tour must notice an agent that is wrong. */
class VisitTest {
  private static final String LOCK = "sample.shop.ShippingClient.shippingBulkhead";
  private static final Finding RIGHT = finding("unmatched_release", LOCK, true);

  @Test
  void countsAreComparedSinceTheScenesStart() {
    assertThat(overRelease(30, RIGHT).disagreements()).isEmpty();
  }

  @Test
  void aCountThatIsOneOffDisagrees() {
    assertThat(overRelease(29, RIGHT).disagreements())
        .containsExactly(
            "requests refused (503): 30, but holdup_failures_total{reason=\"timeout\"} is 29");
  }

  @Test
  void aFindingThatIsNoLongerActiveIsMissing() {
    assertThat(overRelease(30, finding("unmatched_release", LOCK, false)).disagreements())
        .containsExactly("no unmatched_release on " + LOCK);
  }

  @Test
  void aFindingOnCorrectCodeOrOfTheWrongTypeIsFalse() {
    Finding elsewhere = finding("permit_leak", "sample.shop.PaymentClient.paymentBulkhead", false);
    assertThat(
            overRelease(30, RIGHT, elsewhere, finding("permit_leak", LOCK, true)).disagreements())
        .hasSize(2)
        .allMatch(one -> one.startsWith("a false permit_leak"));
  }

  /**
   * Clients that were let in 50 times and refused 30 times, after 100 of each in earlier scenes.
   */
  private static Visit overRelease(int timeouts, Finding... findings) {
    List<Replies> replies =
        List.of(
            new Replies("GET /shipping", 200, 50, 0, 0),
            new Replies("GET /shipping", 503, 30, 0, 0));
    Metrics after = metrics(150, 100 + timeouts, 130);
    return new Visit(
        Scene.OVER_RELEASE,
        new SceneResult("over-release", true, 50, 50, replies),
        metrics(100, 100, 100),
        List.of(after),
        after,
        new Remote.Report(List.of(), List.of(findings), List.of()));
  }

  private static Metrics metrics(int acquisitions, int timeouts, int unmatched) {
    return new Metrics(
        """
        holdup_acquisitions_total{kind="semaphore",lock="%1$s"} %2$d.0
        holdup_acquisitions_total{kind="semaphore",lock="%1$s2"} %2$d.0
        holdup_failures_total{kind="semaphore",lock="%1$s",reason="rejected"} %2$d.0
        holdup_failures_total{kind="semaphore",lock="%1$s",reason="timeout"} %3$d.0
        holdup_unmatched_releases_total{kind="semaphore",lock="%1$s"} %4$d.0
        """
            .formatted(LOCK, acquisitions, timeouts, unmatched));
  }

  private static Finding finding(String type, String lock, boolean active) {
    return new Finding(type, lock, active, "confirmed", "site", "message");
  }
}
