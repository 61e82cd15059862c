package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;

/**
 * Plays one incident of each shape on the injected clock, and compares all that a person would read
 * with a file of the test's name. {@code -Dgolden.write} writes those files anew.
 */
@Timeout(30)
class GoldenReportsTest {
  private static final Path GOLDEN = Path.of("src/test/resources/dev/holdup/golden");

  private final Simulation simulation =
      new Simulation(
          50, Map.of("pool", new LockOptions(2L, null, null, null, List.of(), Set.of(), false)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final Simulation.Mutex cache = simulation.new Mutex();
  private final Simulation.Pool pool = simulation.new Pool();
  private final List<Object> kept = new ArrayList<>();
  private final StringBuilder told = new StringBuilder();

  @AfterEach
  void compare(TestInfo test) throws IOException {
    simulation.close();
    Path file = GOLDEN.resolve(test.getTestMethod().orElseThrow().getName() + ".txt");
    if (Boolean.getBoolean("golden.write")) {
      Files.writeString(file, told);
    }
    assertThat(told.toString()).isEqualToNormalizingNewlines(Files.readString(file));
  }

  private int at(Operation operation, String lock, String method) {
    return simulation.site(operation, lock, getClass(), method);
  }

  /** Lets the time pass with the watchdog's rounds, and then notes what a snapshot says. */
  private void tellAfter(int seconds) {
    for (int i = 0; i < 4 * seconds; i++) {
      rounds.inspect();
      simulation.pass(Duration.ofMillis(125));
      rounds.glance();
      simulation.pass(Duration.ofMillis(125));
    }
    Snapshot snapshot = rounds.snapshot();
    tell("After %d s more", seconds);
    for (Finding one : snapshot.findings()) {
      tell(
          "  %s %s %s in %s: %s",
          one.active() ? "active" : "past",
          one.confidence(),
          one.type().label(),
          one.siteMethod(),
          one.message());
    }
    for (Stall stall : snapshot.stalls()) {
      tell(
          "  stall of %d, root %s %s: %s",
          stall.waiters(),
          new TreeSet<>(stall.root().threads()),
          stall.root().state(),
          stall.message());
    }
    for (Incident incident : snapshot.incidents()) {
      tell(
          "  incident of %d in %s, %s: %s",
          incident.peakWaiters(),
          incident.root(),
          incident.cause().label(),
          incident.affected().stream().map(Incident.Affected::site).toList());
    }
    snapshot.locks().stream().sorted(Comparator.comparing(LockSnapshot::lock)).forEach(this::tell);
    for (Profile.View view : Profile.View.values()) {
      rounds.profile(view).micros().entrySet().stream()
          .map(
              one ->
                  "  %s %s %.0f s"
                      .formatted(
                          view,
                          one.getKey()
                              .subList(
                                  Math.max(
                                      0,
                                      one.getKey().size() - (view == Profile.View.WAITERS ? 2 : 3)),
                                  one.getKey().size()),
                          one.getValue() / 1e6))
          .sorted()
          .forEach(line -> tell("%s", line));
    }
  }

  private void tell(LockSnapshot lock) {
    tell(
        "  %s %s: %d taken, %d ended, %d wait, %s",
        lock.kind(),
        lock.lock(),
        lock.acquisitions(),
        lock.holds() == null ? 0 : lock.holds().count(),
        lock.waiters(),
        lock.permits());
    lock.holding().stream()
        .map(one -> "%s at %s for %.0f s".formatted(one.thread(), one.site(), one.seconds()))
        .map(line -> line.replace(Thread.currentThread().getName(), "main"))
        .sorted()
        .forEach(line -> tell("    held by %s", line));
    new TreeMap<>(lock.blamedSeconds())
        .forEach((holder, seconds) -> tell("    %.0f s behind %s", seconds, holder));
  }

  @FormatMethod
  private void tell(String format, Object... values) {
    told.append(
            String.format(Locale.ROOT, format, values)
                .replace(getClass().getName() + '.', "")
                .replaceAll("\\(\\w+\\.java:\\d+\\)|(?<=lambda)\\$[\\w$]+", ""))
        .append('\n');
  }

  private static void sleep() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void get(Future<?> future) {
    try {
      future.get();
    } catch (InterruptedException | ExecutionException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void refresh() {
    cache.lock(at(Operation.LOCK, "cache", "refresh"));
    sleep();
  }

  private void quote(Simulation.Counter bulkhead) {
    bulkhead.take(at(Operation.ACQUIRE, "bulkhead", "quote"), 1, new CallToken());
    cache.lock(at(Operation.LOCK, "cache", "quote"));
  }

  private void enter(Simulation.Counter bulkhead) {
    bulkhead.block(at(Operation.ACQUIRE, "bulkhead", "enter"));
  }

  @Test
  void aChainFromABulkheadThroughALock() {
    Simulation.Counter bulkhead = simulation.create("bulkhead", 2);
    simulation.start("refresher", this::refresh);
    List.of("a", "b").forEach(name -> simulation.start(name, () -> quote(bulkhead)));
    List.of("c", "d", "e").forEach(name -> simulation.start(name, () -> enter(bulkhead)));
    tellAfter(3);
    tellAfter(9);
  }

  @Test
  void aBulkheadThatOnlyRefuses() {
    Simulation.Counter bulkhead = simulation.create("bulkhead", 1);
    simulation.start("refresher", this::refresh);
    simulation.start("a", () -> quote(bulkhead));
    for (int i = 0; i < 3; i++) {
      bulkhead.take(at(Operation.ACQUIRE, "bulkhead", "enter"), 1);
      tellAfter(1);
    }
  }

  private void transfer(Simulation.Mutex from, Simulation.Mutex to, CountDownLatch both) {
    from.lock(at(Operation.LOCK, "account", "transfer"));
    await(both);
    to.lock(at(Operation.LOCK, "account", "transfer"));
  }

  @Test
  void twoLocksInOppositeOrders() {
    Simulation.Mutex other = simulation.new Mutex();
    CountDownLatch both = new CountDownLatch(1);
    simulation.start("a", () -> transfer(cache, other, both));
    simulation.start("b", () -> transfer(other, cache, both));
    both.countDown();
    simulation.settle();
    tellAfter(2);
  }

  private void forget() {
    cache.lock(at(Operation.LOCK, "cache", "forget"));
  }

  @Test
  void aLockThatItsThreadTookToTheGrave() {
    simulation.start("forgetful", this::forget);
    tellAfter(1);
    simulation.start("refresher", this::refresh);
    tellAfter(2);
  }

  private void load() {
    kept.add(pool.borrow(new Object()));
  }

  @Test
  void aPoolWhoseItemsAreNeverReturned() {
    pool.giveBack(pool.borrow(new Object()));
    List.of("a", "b").forEach(name -> simulation.start(name, this::load));
    simulation.start("c", pool::block);
    tellAfter(3);
    tellAfter(9);
    kept.forEach(pool::giveBack);
    tellAfter(1);
  }

  private void admit() {
    pool.borrow(true);
  }

  @Test
  void aPoolThatOnlyCounts() {
    simulation.start("a", this::admit);
    tellAfter(4);
    admit();
    tellAfter(4);
    pool.giveBack(true);
    tellAfter(4);
    tellAfter(4);
    simulation.start("b", () -> pool.giveBack(true));
    tellAfter(1);
  }

  private void write(Simulation.Stamped lock) {
    lock.write(at(Operation.STAMP, "index", "write"));
  }

  @Test
  void aStampThatIsLost() {
    Simulation.Stamped lock = simulation.new Stamped();
    write(lock);
    lock.unlock();
    simulation.start("loser", () -> write(lock));
    simulation.start("writer", () -> write(lock));
    tellAfter(12);
  }

  @Test
  void anExecutorWhoseThreadsWaitForALock() {
    ThreadPoolExecutor jobs = simulation.executor("jobs", 2);
    simulation.start("refresher", this::refresh);
    for (int i = 0; i < 5; i++) {
      jobs.execute(this::forget);
      simulation.settle();
    }
    tellAfter(3);
  }

  @Test
  void aTaskThatWaitsForOneQueuedBehindIt() {
    ThreadPoolExecutor jobs = simulation.executor("jobs", 1);
    jobs.execute(() -> get(jobs.submit(() -> {})));
    simulation.settle();
    tellAfter(2);
  }

  private void join(Future<?> task) {
    cache.lock(at(Operation.LOCK, "cache", "join"));
    get(task);
  }

  @Test
  void aHolderThatWaitsForARunningTask() {
    Future<?> task = simulation.executor("jobs", 2).submit(GoldenReportsTest::sleep);
    simulation.start("holder", () -> join(task));
    simulation.start("refresher", this::refresh);
    tellAfter(3);
  }

  @Test
  void workersThatWaitForASignal() {
    Simulation.Counter signal = simulation.create("bulkhead", 0);
    List.of("a", "b").forEach(name -> simulation.start(name, () -> enter(signal)));
    tellAfter(12);
  }
}
