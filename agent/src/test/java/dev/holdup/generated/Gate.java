package dev.holdup.generated;

/** What a program's paths call to take and to return permits. */
enum Gate {
  /** The semaphore itself. */
  DIRECT,
  /** Two methods of the program, which every path shares. */
  METHODS,
  /** The semaphore to take, and a stored {@code sem::release} to return. */
  REFERENCE,
  /** An object whose {@code close()} releases. */
  LEASE,
  /** A Resilience4j bulkhead. */
  BULKHEAD
}
