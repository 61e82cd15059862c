package dev.holdup.generated;

/** How a program asks for permits. */
enum Take {
  ACQUIRE(60_000),
  UNINTERRUPTIBLY(60_000),
  TRY(0),
  TRY_BRIEFLY(2),
  TRY_PATIENTLY(200);

  /** The timeout; where the semaphore's method has none, the one that a bulkhead gets. */
  final int waitMillis;

  Take(int waitMillis) {
    this.waitMillis = waitMillis;
  }

  boolean refuses() {
    return this != ACQUIRE && this != UNINTERRUPTIBLY;
  }

  /** Whether a thread that others need for their releases may ask this way. */
  boolean prompt() {
    return this == TRY || this == TRY_BRIEFLY;
  }
}
