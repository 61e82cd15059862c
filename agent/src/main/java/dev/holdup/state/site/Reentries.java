package dev.holdup.state.site;

/**
 * How many of a synchronized method's entries are re-entries, which are no acquisitions. A sampled
 * entry cannot tell, since the outer entry was probably not sampled. So the share is learnt while
 * every entry is recorded. Threads race for the counts, which only blurs the estimate.
 */
public final class Reentries {
  /** About this many of the latest entries count. */
  private static final int REMEMBERED = 1024;

  private int firstEntries;
  private int reentries;
  private double credit;

  public void learn(boolean reentry) {
    if (reentry) {
      reentries++;
    } else {
      firstEntries++;
    }
    if (firstEntries + reentries > REMEMBERED) {
      firstEntries /= 2;
      reentries /= 2;
    }
  }

  /**
   * Decides whether a sampled entry counts as a first entry, when no outer one was recorded. It
   * says yes as often as that is true of the entries that were all recorded.
   */
  public boolean drawFirstEntry(int weight) {
    double unseen = reentries * (1 - 1.0 / weight);
    credit += unseen == 0 ? 1 : firstEntries / (firstEntries + unseen);
    boolean first = credit >= 1;
    credit -= first ? 1 : 0;
    return first;
  }
}
