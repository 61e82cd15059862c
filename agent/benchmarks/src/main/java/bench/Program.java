package bench;

import java.util.Locale;
import java.util.concurrent.Callable;

/** The workloads by name, with the time that each needs until it is compiled. */
enum Program {
  ONE_LOCK(1000, OneLock::new),
  HIKARI_H2(12_000, Database::new),
  HIKARI_BORROW(6000, Borrows.Hikari::new),
  POOL2_BORROW(6000, Borrows.Commons::new),
  GUAVA_PUT(3000, CachePuts::guava),
  CAFFEINE_PUT(6000, CachePuts::caffeine),
  LOGBACK_LINE(3000, LogLines::new),
  TASKS(2000, Tasks::threadPool),
  FORK_JOIN_TASKS(2000, Tasks::forkJoinPool),
  EVENT_LOOP_TASKS(2000, Tasks::eventLoop),
  WEB_CLIENT(20_000, WebClientCalls::new),
  STAMPED(6000, StampedReads::new),
  LOCKS_1K(1000, () -> new ManyLocks(1000)),
  LOCKS_1M(1000, () -> new ManyLocks(1_000_000)),
  SEMAPHORES_1K(1000, () -> new ManySemaphores(1000)),
  SEMAPHORES_1M(1000, () -> new ManySemaphores(1_000_000)),
  VIRTUAL_100(1000, () -> new Relay(100)),
  VIRTUAL_100K(1000, () -> new Relay(100_000));

  final int warmUpMillis;

  @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
  final Callable<Workload> workload;

  Program(int warmUpMillis, Callable<Workload> workload) {
    this.warmUpMillis = warmUpMillis;
    this.workload = workload;
  }

  boolean runsOnThisJdk() {
    return Runtime.version().feature() >= 21 || (this != VIRTUAL_100 && this != VIRTUAL_100K);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
