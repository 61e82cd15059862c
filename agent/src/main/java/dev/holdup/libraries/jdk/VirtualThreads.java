package dev.holdup.libraries.jdk;

import dev.holdup.libraries.adapter.Member;
import org.jspecify.annotations.Nullable;

/** Reads the fields of virtual threads and of their carriers. */
public final class VirtualThreads {
  private final Member carrierThread = new Member("carrierThread");
  private final Member continuation = new Member("cont");
  private final Member termination = new Member("termination");
  private final Member sync = new Member("sync");

  public boolean isMounted(Thread virtual) {
    return carrierThread.ifPresent(virtual) != null;
  }

  public boolean carriesAny(Thread carrier) {
    return continuation.ifPresent(carrier) != null;
  }

  /** What threads park on to join the virtual thread, or null if none has tried. */
  public @Nullable Object joinBlocker(Thread virtual) {
    Object latch = termination.ifPresent(virtual);
    return latch == null ? null : sync.ifPresent(latch);
  }
}
