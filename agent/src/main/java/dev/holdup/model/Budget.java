package dev.holdup.model;

/**
 * How many entries each of the agent's stores may keep. The numbers follow the JVM's maximum heap,
 * so that all stores full at once still leave a small JVM to its application.
 */
public enum Budget {
  SITES(600, 8, 4096, 114_688),
  MONITOR_NAMES(400, 1, 256, 16_384),
  CREATORS(1000, 1, 128, 4096),
  LOCK_NAMES(2000, 8, 1024, 10_000),
  KNOWN_LOCKS(80, 1, 2048, 16_384),
  NESTINGS(36, 1, 2048, 8192),
  EVENTS(256, 1, 512, 4096),
  SEMAPHORES(600, 8, 2048, 65_536),
  PERMIT_HOLDS(200, 4, 8192, 100_000),
  PERMIT_HOLDS_OF_ONE(200, 4, 4096, 16_384),
  ORIGIN_STACKS(4000, 1, 32, 96),
  POOLS(1200, 4, 512, 16_384),
  BORROWED_OBJECTS(1000, 4, 2048, 32_768),
  COUNTED_LOANS(300, 1, 256, 8192),
  PENDING_BORROWS(400, 1, 1024, 32_768),
  EXECUTORS(800, 1, 256, 2048),
  STAMPED_LOCKS(400, 1, 512, 8192),
  ABANDONED_LOCKS(1024, 1, 128, 1024),
  RECENT_STACKS(256, 1, 256, 4096),
  SEARCHED_OBJECTS(64, 16, 50_000, 1_000_000),
  FOLLOWED_THREADS(400, 1, 512, 8192),
  FINDINGS(4096, 1, 32, 200),
  ORDER_EDGES(256, 1, 512, 8192),
  CALL_PATHS(600, 1, 128, 2048),
  PROFILE_PATHS(1200, 1, 128, 4096),
  TEST_LINKS(100, 8, 4096, 200_000),
  TEST_TALLIES(120, 8, 4096, 100_000),
  QUEUED_SPANS(4096, 1, 128, Integer.MAX_VALUE),
  SPAN_BATCH(4096, 1, 32, 128),
  RAISED_GAUGES(512, 1, 256, 16_384),
  CONNECTIONS(16384, 1, 16, 64),
  REPLY_BYTES(1, 1, 1 << 20, 4 << 20),
  HISTORY_LOCKS(8640, 1, 10, 50),
  LOG_BYTES(1, 1, 1 << 17, 1 << 20);

  /** One share is this part of the heap. */
  private static final int SHARES_IN_HEAP = 256;

  private final int entries;

  /**
   * Describes a store.
   *
   * @param bytesEach about what one entry keeps alive
   * @param shares how many shares of the heap the store may fill
   * @param least what the store needs to be of use, however small the heap
   * @param most what no application needs more of, however large the heap
   */
  Budget(int bytesEach, int shares, int least, int most) {
    long bytes = Runtime.getRuntime().maxMemory() / SHARES_IN_HEAP * shares;
    entries = (int) Math.max(least, Math.min(most, bytes / bytesEach));
  }

  /** How many entries the store may keep in this JVM. */
  public int entries() {
    return entries;
  }
}
