package sample;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import sample.load.Replies;
import sample.scene.Scene;
import sample.tour.Finding;
import sample.tour.Remote;

/** Attaches to a sample that is under load and already in trouble. All tests share one JVM. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("full")
class AttachIT {
  private static final int CYCLES = Integer.getInteger("attach.cycles", 3);
  private static final Duration UNTIL_STOPPED = Duration.ofHours(1);

  private static RunningSample sample;
  private static Remote remote;

  private boolean attached;

  @BeforeAll
  static void start() throws Exception {
    // Each attach and detach throws compiled code away, which the optimising compiler is slow to
    // redo.
    sample =
        RunningSample.start(
            RunningSample.THIS_JDK,
            launch -> launch.withoutAgent().flags("-Xmx512m", "-XX:TieredStopAtLevel=1"));
    remote = sample.remote();
  }

  @AfterEach
  void reset() throws Exception {
    remote.stop();
    if (attached) {
      sample.detach();
    }
  }

  @AfterAll
  static void stop() throws Exception {
    sample.close();
  }

  /** First, while no scene has left hundreds of connections that are about to close. */
  @Test
  @Order(1)
  @EnabledOnOs(OS.LINUX)
  void cyclesLoseNoRequestAndLeaveNothingBehind() throws Exception {
    remote.play(Scene.HEALTHY, UNTIL_STOPPED);
    cycle(); // loads, once and for all, the hooks and the parts of the JDK that the agent uses
    Footprint first = Footprint.of(sample);
    for (int i = 1; i < CYCLES; i++) {
      cycle();
    }
    eventually(
        () -> {
          Footprint last = Footprint.of(sample);
          System.out.printf("After 1 cycle: %s. After %d: %s.%n", first, CYCLES, last);
          assertThat(last.threads()).hasSizeLessThanOrEqualTo(first.threads().size());
          assertThat(last.files()).hasSizeLessThanOrEqualTo(first.files().size());
          // Ten clients and eight upstream calls, with both ends of each in this JVM, reconnect.
          assertThat(last.sockets()).isLessThanOrEqualTo(first.sockets() + 12);
          // The binder is a library of the sample's own.
          assertThat(
                  last.classes().stream()
                      .filter(name -> name.matches("dev\\.holdup\\.(?!micrometer\\.).*")))
              .isNotEmpty()
              .allMatch(name -> name.startsWith("dev.holdup.entry."));
          assertThat(last.classes().size()).isLessThanOrEqualTo(first.classes().size() + 100);
          // The JVM links about 30 lambdas anew in each cycle.
          assertThat(last.classes().size() + last.lambdas())
              .isLessThanOrEqualTo(first.classes().size() + first.lambdas() + 50 * (CYCLES - 1));
        });
    assertThat(remote.stop().replies()).extracting(Replies::status).containsOnly(200);
  }

  private static void cycle() throws Exception {
    sample.attach();
    String lock = "sample.shop.PaymentClient.paymentBulkhead";
    eventually(() -> assertThat(metric(lock, "holdup_acquisitions_total")).isPositive());
    assertThat(remote.findings()).isEmpty();
    sample.detach();
  }

  @Test
  void aQueueShowsItsWaiters() throws Exception {
    String lock = "sample.shop.StockClient.warehouseSlots";
    remote.play(Scene.QUEUE, UNTIL_STOPPED);
    eventually(() -> assertThat(remote.soFar().busyThreads()).isEqualTo(200));
    attach();
    eventually(
        () -> {
          assertThat(metric(lock, "holdup_waiters")).isEqualTo(180);
          assertThat(metric(lock, "holdup_permits_limit")).isEqualTo(20);
          assertThat(metric("tomcat:*", "holdup_permits_used")).isEqualTo(200);
        });
    assertThat(remote.findings()).isEmpty();
  }

  @Test
  void permitsGainedEarlierShowAgainstAStatedLimit() throws Exception {
    String lock = "sample.shop.ShippingClient.shippingBulkhead";
    remote.play(Scene.OVER_RELEASE, UNTIL_STOPPED);
    eventually(() -> assertThat(remote.soFar().count(503)).isPositive());
    attach("lock." + lock + ".limit=20");
    eventually(
        () ->
            assertThat(metric(lock, "holdup_permits_excess"))
                .isEqualTo((double) remote.soFar().count(503)));
  }

  @Test
  void aLeakThatGoesOnGetsItsLine() throws Exception {
    remote.play(Scene.LEAK, UNTIL_STOPPED, Duration.ofSeconds(2));
    eventually(() -> assertThat(remote.soFar().count(502)).isPositive());
    attach();
    assertFinds("permit_leak", "sample.shop.TaxClient.taxBulkhead", "sample.shop.TaxClient.rate(");
  }

  @Test
  void aQuotaThatHasAlreadyDrainedShowsAsEmptyAndRefusing() throws Exception {
    String lock = "sample.shop.OrderExporter.orderQuota";
    remote.play(Scene.EXPORT_LEAK, UNTIL_STOPPED);
    eventually(() -> assertThat(remote.soFar().count(504)).isEqualTo(8));
    attach();
    eventually(
        () -> {
          assertThat(metric(lock, "holdup_failures_total{reason=\"rejected\"}")).isPositive();
          assertThat(sample.jvm().metrics().of("holdup_permits_available", lock)).isZero();
        });
    assertThat(metric(lock, "holdup_acquisitions_total")).isZero();
  }

  @Test
  void aPoolThatHasAlreadyDrainedShowsItsRealLimit() throws Exception {
    remote.play(Scene.CONNECTION_LEAK, UNTIL_STOPPED);
    eventually(() -> assertThat(remote.soFar().count(404)).isEqualTo(10));
    attach();
    eventually(
        () -> {
          assertThat(metric("hikari:coupons", "holdup_permits_limit")).isEqualTo(10);
          assertThat(metric("hikari:coupons", "holdup_permits_used")).isEqualTo(10);
          assertThat(metric("hikari:coupons", "holdup_waiters")).isPositive();
        });
  }

  @Test
  void aDeadlockIsFoundAfterTheFact() throws Exception {
    String lock = "sample.shop.Ledger$Account.balanceLock";
    remote.play(Scene.DEADLOCK, UNTIL_STOPPED);
    eventually(() -> assertThat(sample.jcmd("Thread.print")).contains("Java-level deadlock"));
    attach();
    assertFinds("deadlock", lock, "sample.shop.Ledger.transfer(Ledger.java:");
    assertThat(metric(lock, "holdup_waiters")).isEqualTo(2);
  }

  private void attach(String option) throws Exception {
    sample.attach(option);
    attached = true;
  }

  private void attach() throws Exception {
    attach("leak=3s");
  }

  private static void assertFinds(String type, String lock, String site) throws Exception {
    eventually(
        () ->
            assertThat(remote.findings())
                .filteredOn(Finding::active)
                .anySatisfy(
                    finding -> {
                      assertThat(finding.type()).isEqualTo(type);
                      assertThat(finding.site()).startsWith(site);
                    }));
    assertThat(remote.findings()).extracting(Finding::lock).containsOnly(lock);
  }

  private static double metric(String lock, String selector) throws Exception {
    return remote.metrics().of(lock, selector);
  }
}
