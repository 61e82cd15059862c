package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.model.Incident.Cause;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Terms;
import dev.holdup.state.stats.LoadHistory;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import java.util.Locale;

/** Why a queue formed, and the figures that show it. */
record Explanation(Cause cause, String text) {
  /** A figure has risen from this factor on. */
  private static final double RISEN = 1.5;

  /** A figure is the same within this factor. */
  private static final double SAME = 1.2;

  /** Where both have risen, one is the cause if it rose this many times as much. */
  private static final double CLEARLY = 3;

  /** A limit that would have had to be more than so many times as large was not the trouble. */
  private static final double WITHIN_REACH = 2;

  private static final String START_AT_ROOT = " Start with the code at the end of the chain.";

  /**
   * Compares the last limit of the chain with its own minutes before. If it has no past, one
   * further up can still show that its holds are slow: they are longer than whole calls used to be.
   *
   * @param chain in order
   */
  static Explanation of(FoundStall stall, List<Strain> chain) {
    LockStats lock = stall.lock();
    if (stall.shown() == Cause.DEADLOCK) {
      return new Explanation(
          Cause.DEADLOCK,
          "The holders waited for each other, so only a timeout or an interrupt could end it."
              + " Look for code that waits for a lock or a pool while it already holds one.");
    } else if (stall.shown() == Cause.LOST_PERMITS) {
      return new Explanation(
          Cause.LOST_PERMITS,
          lock.kind.hasPermits()
              ? "The "
                  + lock.terms().unit
                  + "s of "
                  + lock.name
                  + " were not "
                  + lock.terms().released
                  + ", so a larger "
                  + noun(lock)
                  + " would only have run out later. Fix the leak where they were "
                  + lock.terms().acquired
                  + '.'
              : lock.name + " was never unlocked. " + lock.terms().leakAdvice);
    } else if (stall.shown() == Cause.SLOWER_HOLDS) {
      return new Explanation(
          Cause.SLOWER_HOLDS,
          "A task blocked an event loop of "
              + lock.name
              + ", and no other loop can serve its connections. Move the blocking call off the loop.");
    }
    double lastHold = Double.POSITIVE_INFINITY;
    for (int i = chain.size() - 1; i >= 0; i--) {
      Strain strain = chain.get(i);
      Strain.Measured during = strain.measured();
      boolean last = i == chain.size() - 1;
      if (during != null && during.load().hold() > 0) {
        if (strain.usual != null && (last || lastHold >= RISEN * strain.usual.hold())) {
          return compare(strain.stats, strain.usual, during, last);
        }
        lastHold = last ? during.load().hold() : lastHold;
      }
    }
    return new Explanation(
        Cause.UNKNOWN,
        "The cause is unknown: "
            + lock.name
            + " was used too little beforehand to compare with."
            + START_AT_ROOT);
  }

  private static Explanation compare(
      LockStats lock, LoadHistory.Load usual, Strain.Measured during, boolean last) {
    LoadHistory.Load load = during.load();
    double slower = load.hold() / usual.hold();
    double busier = load.rate() / usual.rate();
    // An executor's tasks are not timed, and their mean comes from how many threads were seen busy.
    String about = lock.kind == Kind.EXECUTOR ? "about " : "";
    String subject =
        switch (lock.kind) {
              case EXECUTOR -> "time that a task runs on ";
              case SEMAPHORE, POOL -> "time that callers hold " + lock.terms().one() + " of ";
              default -> "time that callers hold ";
            }
            + lock.name;
    String holds =
        " went from "
            + about
            + Prose.seconds(usual.hold())
            + " to "
            + (during.unfinished() ? "at least " : "")
            + Prose.seconds(load.hold());
    String rates =
        "from "
            + rate(usual.rate())
            + " to "
            + rate(load.rate())
            + (load.rate() < 1.5 ? " call" : " calls")
            + " a second";
    if (slower >= RISEN && (busier < RISEN || slower >= CLEARLY * busier)) {
      String traffic =
          isSame(busier)
              ? " at the same traffic"
              : " while traffic " + (busier < 1 ? "fell " : "rose ") + rates;
      return new Explanation(
          Cause.SLOWER_HOLDS,
          "The "
              + subject
              + holds
              + traffic
              + wouldHaveHelped(lock, usual, during, last)
              + ". Speed up the code at the end of the chain, or give it a timeout.");
    }
    boolean more =
        busier >= RISEN
            ? slower < RISEN || busier >= CLEARLY * slower
            : busier >= SAME && slower < SAME;
    if (more && last && !during.unfinished()) {
      String meanwhile =
          isSame(slower)
              ? " at the same " + Prose.seconds(usual.hold()) + " each"
              : " while the time for each" + holds;
      return new Explanation(
          Cause.MORE_TRAFFIC,
          "Traffic to "
              + lock.name
              + " rose "
              + rates
              + meanwhile
              + needs(lock, during)
              + ". "
              + moreRoom(lock));
    }
    return new Explanation(
        Cause.UNKNOWN,
        "The figures do not tell the cause: the "
            + subject
            + holds
            + ", and traffic "
            + rates
            + '.'
            + START_AT_ROOT);
  }

  private static boolean isSame(double factor) {
    return factor < SAME && factor > 1 / SAME;
  }

  /** Callers who wait send no more calls, so the traffic to carry is the usual one at least. */
  private static String wouldHaveHelped(
      LockStats lock, LoadHistory.Load usual, Strain.Measured during, boolean last) {
    long needed = permitsFor(Math.max(usual.rate(), during.load().rate()), during);
    if (during.limit() == 0) {
      return "";
    } else if (!last || during.unfinished() || needed > WITHIN_REACH * during.limit()) {
      return ", so a larger " + noun(lock) + " would not have helped";
    }
    return needs(lock, needed, during) + ", so a larger " + noun(lock) + " might have helped";
  }

  private static String needs(LockStats lock, Strain.Measured during) {
    return during.limit() == 0 ? "" : needs(lock, permitsFor(during.load().rate(), during), during);
  }

  /**
   * Where callers wait for one call before they send the next, the rate shows only what the limit
   * let through.
   */
  private static String needs(LockStats lock, long needed, Strain.Measured during) {
    String unit = lock.terms().unit;
    String has = ", and there " + (during.limit() == 1 ? "is " : "are ") + during.limit();
    boolean throttled = needed <= during.limit() + 1 && during.wanted() > needed;
    return throttled
        ? "; " + Prose.counted(during.wanted(), unit) + " were wanted at once" + has
        : "; that needs "
            + Prose.counted(needed, unit)
            + (needed > during.limit() ? "" : " on average")
            + has;
  }

  /** By Little's law. */
  private static long permitsFor(double rate, Strain.Measured during) {
    return Math.max(1, Math.round(rate * during.load().hold()));
  }

  private static String moreRoom(LockStats lock) {
    return lock.kind.hasPermits()
        ? "Use a larger " + noun(lock) + " if what it calls can take the load, or add JVMs."
        : "Hold the lock for less time, or split it by key.";
  }

  private static String noun(LockStats lock) {
    return lock.terms() == Terms.PERMIT ? "limit" : "pool";
  }

  private static String rate(double perSecond) {
    return perSecond < 1 ? "under 1" : String.format(Locale.ROOT, "%,.0f", perSecond);
  }
}
