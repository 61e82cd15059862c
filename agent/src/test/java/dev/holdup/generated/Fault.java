package dev.holdup.generated;

import java.util.EnumSet;
import java.util.List;

/** The mistake that is planted in a program. */
public enum Fault {
  NONE(""),
  /** An exception that the code does not expect skips the release. */
  EXCEPTION(Fault.LEAK),
  EARLY_RETURN(Fault.LEAK),
  /** The task or the reply that would lead to the release is lost. */
  DROPPED_CALLBACK(Fault.LEAK),
  THREAD_ENDS(Fault.LEAK),
  /** The code goes on as usual, but does not close the lease or return the permit. */
  NEVER_CLOSED(Fault.LEAK),
  /** One call releases, or closes its lease, twice. */
  RELEASED_TWICE(Fault.EXTRA),
  RELEASED_AFTER_REFUSAL(Fault.EXTRA),
  TWO_CALLBACKS(Fault.EXTRA);

  static final List<Fault> PLANTED = List.copyOf(EnumSet.complementOf(EnumSet.of(NONE)));

  static final String LEAK = "permit_leak";
  static final String EXTRA = "unmatched_release";

  /** The type of the finding that it deserves. */
  final String type;

  Fault(String type) {
    this.type = type;
  }

  boolean leaks() {
    return type.equals(LEAK);
  }

  boolean releasesExtra() {
    return type.equals(EXTRA);
  }
}
