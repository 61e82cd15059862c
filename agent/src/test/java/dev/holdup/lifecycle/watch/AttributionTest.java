package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import dev.holdup.record.Simulation;
import dev.holdup.record.events.Event;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.source.Effort;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.threads.BlockingHold;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The holder goes on running between a scan and the use of it. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AttributionTest {
  private static final TraceContext JOB = new TraceContext("a".repeat(32), "1".repeat(16), true);
  private static final TraceContext NEXT = new TraceContext("b".repeat(32), "2".repeat(16), true);

  private volatile TraceContext current = JOB;
  private final Simulation simulation = new Simulation(() -> current);

  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});

  private final Object monitor = new Object();
  private final int site = simulation.site(Operation.BLOCK, "cart", getClass(), "a");
  private final CompletableFuture<Void> woken = new CompletableFuture<>();
  private final Thread waiter =
      new Thread(() -> simulation.synchronize(monitor, site, woken::join, () -> {}));

  @Test
  void aHoldThatEndsMeanwhileKeepsWhatWasKnownOfIt() throws InterruptedException {
    rounds.charge(lastScanOfAHold(() -> rounds.charge(rounds.graph(Effort.GLANCE))));

    BlockingHold hold = endWait();
    assertThat(hold.trace()).isEqualTo(JOB);
    assertThat(hold.holding()).as("the holder's stack").isNotNull();
  }

  @Test
  void theHoldersNextSpanIsNotBlamed() throws InterruptedException {
    WaitGraph scan = lastScanOfAHold(() -> {});
    current = NEXT;
    simulation.synchronize(new Object(), site, () -> {}, () -> rounds.charge(scan));

    assertThat(endWait().trace()).isEqualTo(JOB);
  }

  @Test
  void aLateFirstLookBlamesTheHolderThatItMissed() {
    Simulation.Counter seat = simulation.create("seat", 1);
    int first = simulation.site(Operation.ACQUIRE, "seat", getClass(), "first");
    int second = simulation.site(Operation.ACQUIRE, "seat", getClass(), "second");
    int release = simulation.site(Operation.RELEASE, "seat", getClass(), "leave");
    CompletableFuture.runAsync(() -> seat.take(first, 1)).join();

    seat.await(
        second,
        1,
        () -> {
          simulation.pass(Duration.ofMillis(600));
          CompletableFuture.runAsync(() -> seat.give(release, 1)).join();
          CompletableFuture.runAsync(() -> seat.take(second, 1)).join();
          simulation.pass(Duration.ofMillis(200));
          rounds.charge(rounds.graph(Effort.GLANCE));
        });

    Map<String, Double> blamed = simulation.parts.stats.named("seat", Kind.SEMAPHORE).blame.read();
    assertThat(blamed.get(getClass().getName() + ".first")).isCloseTo(0.6, within(0.01));
    assertThat(blamed.get(getClass().getName() + ".second")).isCloseTo(0.2, within(0.01));
  }

  /** Holds the monitor in the waiter's way, and takes a scan just before letting go. */
  private WaitGraph lastScanOfAHold(Runnable halfway) {
    AtomicReference<WaitGraph> scan = new AtomicReference<>();
    simulation.synchronize(
        monitor,
        site,
        () -> {},
        () -> {
          waiter.start();
          while (waiter.getState() != Thread.State.BLOCKED || !SyncInternals.isInflated(monitor)) {
            Thread.onSpinWait();
          }
          simulation.pass(Duration.ofMillis(100));
          halfway.run();
          simulation.pass(Duration.ofMillis(100));
          scan.set(rounds.graph(Effort.GLANCE));
        });
    return scan.get();
  }

  private BlockingHold endWait() throws InterruptedException {
    woken.complete(null);
    waiter.join();
    return Stream.generate(simulation.parts.events::poll)
        .takeWhile(Objects::nonNull)
        .filter(Event.SlowWait.class::isInstance)
        .map(event -> ((Event.SlowWait) event).behind())
        .findFirst()
        .orElseThrow();
  }
}
