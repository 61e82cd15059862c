package dev.holdup.base.budget;

/**
 * The size of every store. With all of them full, the agent takes at most 6 MB and a tenth of the
 * JVM's maximum heap, which it divides like this:
 *
 * <ul>
 *   <li>3.5 MB and 0.5% are for its classes and its empty tables.
 *   <li>1.5 MB and 3.3% are the stores' own. Each has a part by its weight.
 *   <li>The rest is spare. A store that grows with the application borrows from it, through a
 *       {@link Room}. One service has many threads and another many semaphores, and fixed parts
 *       would be too small for either.
 * </ul>
 *
 * <p>A stack counts only under {@link #STACK_BYTES} or {@link #THREAD_STACK_BYTES}, whatever keeps
 * it. Findings, incidents and spans are the exception, since they must keep theirs after the call
 * is long over.
 */
public enum Budget {
  // The columns: bytes each, weight, percent of the spare that it may borrow, and most entries.

  /** Places that lock, with their text. */
  SITES(600, 4, 100, 114_688),
  /** Lock names, with their totals and series. */
  LOCK_NAMES(2300, 4, 50, 10_000),
  /** Threads, each with its wait and its part in a scan. */
  THREADS(400, 2, 100, 200_000),
  /** Semaphores, each with its accounting and its first two holds. */
  SEMAPHORES(1200, 2, 75, 65_536),
  /** Further holds of all semaphores, pools, stamped locks and threads, and their candidates. */
  HOLDS(240, 4, 50, 200_000),
  /** The stacks that the application's threads take of themselves. */
  STACK_BYTES(1, 6, 50, 64 << 20),
  /** The stacks that the agent takes of other threads. */
  THREAD_STACK_BYTES(1, 4, 20, 16 << 20),
  /** Pools, and those that have no name yet. */
  POOLS(1400, 1, 40, 16_384),
  /** The objects that pools have lent, with their loans. */
  BORROWED_OBJECTS(350, 1, 30, 32_768),
  /** Asynchronous requests that wait for a pool. */
  PENDING_BORROWS(400, 1, 30, 32_768),
  STAMPED_LOCKS(600, 1, 20, 8192),
  /** Which test each thread and task works for. */
  TEST_LINKS(100, 1, 40, 200_000),
  /** What each test has taken of each lock. */
  TEST_BALANCES(120, 1, 40, 100_000),
  /**
   * The search for older pools. It needs no {@link Room}: it runs at an attach, while the spare is
   * unused.
   */
  SEARCHED_OBJECTS(64, 0, 100, 1_000_000),

  /** The application's packages, and the interfaces of its classes and its proxies. */
  APPLICATION_NAMES(200, 1, 20, 32_768),

  EXECUTORS(400, 3, 0, 2048),
  /** Locks that are taken by a method reference or reflection, or that were waited for. */
  KNOWN_LOCKS(72, 3, 0, 16_384),
  /** The name that the monitors of a class have. */
  MONITOR_NAMES(400, 2, 0, 16_384),
  /** Lines that create pools, as read from class files. */
  CREATORS(1000, 1, 0, 4096),
  /** Nestings of locks that have been reported already. */
  NESTINGS(36, 2, 0, 8192),
  /** Events on their way from the hooks to the watchdog. */
  EVENTS(200, 3, 0, 4096),
  /** Locks that ended threads have left held. */
  ABANDONED_LOCKS(300, 1, 0, 1024),
  /** Which stack each thread had at the last look. */
  RECENT_STACKS(80, 1, 0, 4096),
  /** Threads that other threads are waiting for. */
  FOLLOWED_THREADS(300, 4, 0, 8192),
  /** Findings, with two stacks each. */
  FINDINGS(8192, 9, 0, 200),
  /** Incidents, with their stacks. */
  INCIDENT_BYTES(1, 6, 0, 2 << 20),
  /** Edges of the lock-order graph, each with two locks of its own. */
  ORDER_EDGES(800, 6, 0, 8192),
  /** The call path of each stack that the profile has seen lately. */
  CALL_PATHS(600, 2, 0, 2048),
  /** Call paths in the profile, in both of its views. */
  PROFILE_PATHS(1000, 4, 0, 4096),
  /**
   * Spans that wait to be sent, with a stack each. About 150 in a heap of 256 MB, and 530 in 1 GB.
   */
  QUEUED_SPANS(4096, 6, 0, Integer.MAX_VALUE),
  /** Spans that are being sent. */
  SPAN_BATCH(4096, 2, 0, 128),
  /** Pushed gauges that have yet to be set back to zero. */
  RAISED_GAUGES(512, 2, 0, 16_384),
  /** HTTP connections, with their requests. About 31 in a heap of 256 MB. */
  CONNECTIONS(16_384, 5, 0, 64),
  /** Replies that clients have not read yet. About 0.7 MB in a heap of 256 MB. */
  REPLY_BYTES(1, 7, 0, 4 << 20),
  /** Locks that the live page has a history of. */
  HISTORY_LOCKS(8640, 3, 0, 50),
  /** Messages that wait for stderr. About 300,000 characters in a heap of 256 MB. */
  LOG_BYTES(1, 3, 0, 1 << 20);

  private static final long MB = 1 << 20;

  /**
   * The heap that the stores are sized for. Without compressed references, as under ZGC, every
   * entry is up to half as large again, so they are sized for a smaller one.
   */
  static final long HEAP =
      System.getProperty("java.vm.compressedOopsMode") != null
          ? Runtime.getRuntime().maxMemory()
          : Math.max(0, Runtime.getRuntime().maxMemory() / 3 * 2 - 8 * MB);

  /** About how many bytes one entry keeps alive. */
  final int bytesEach;

  private final int weight;
  private final int percentOfSpare;
  private final int most;

  Budget(int bytesEach, int weight, int percentOfSpare, int most) {
    this.bytesEach = bytesEach;
    this.weight = weight;
    this.percentOfSpare = percentOfSpare;
    this.most = most;
  }

  /**
   * The most entries that the store can have in this JVM. One that borrows needs a {@link Room}.
   */
  public int entries() {
    return entries(HEAP);
  }

  int entries(long heap) {
    return (int) Math.min(most, own(heap) + spareBytes(heap) / 100 * percentOfSpare / bytesEach);
  }

  /** How many entries the store has room for, whatever the others do. */
  int own(long heap) {
    int weights = 0;
    for (Budget store : values()) {
      weights += store.weight;
    }
    return (int) Math.min(most, (3 * MB / 2 + heap / 1000 * 33) / weights * weight / bytesEach);
  }

  /** What the stores' own parts leave. */
  static long spareBytes(long heap) {
    long spare = 5 * MB / 2 + heap / 1000 * 95;
    for (Budget store : values()) {
      spare -= (long) store.own(heap) * store.bytesEach;
    }
    return spare;
  }
}
