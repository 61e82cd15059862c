package dev.holdup.base.clock;

import dev.holdup.hooks.Hooks;
import java.util.Arrays;

/**
 * Decides what share of some acquisitions are recorded in full: all of them, or half, or a quarter.
 *
 * <p>All are while they are few. Each brief hold that is timed fills a bucket, which the watchdog
 * drains at a little over the promised 1,000 a second. An overflow halves the share at once, on the
 * application's thread, so a burst costs about a thousand samples for each doubling of its length
 * and is counted to within about 2%. The watchdog raises the share again as the rate falls.
 *
 * <p>Holds that are not brief have sums to keep right, and their lengths vary too much for a
 * burst's few samples. They fill the bucket only once they have been frequent for ten seconds.
 *
 * <p>A rate of brief holds that stays well above the promised one has by then given enough samples
 * for its totals, and goes on with an eighth of them. A lull makes it exact again, but if the load
 * soon returns, a small bucket takes it straight back to the share that it had.
 *
 * <p>The counters are raced for without a lock. A lost update delays a decision and nothing else.
 */
public final class Sampler {
  public static final int MOST_HALVINGS = 16;

  private static final long BRIEF = 8_000;

  /** A hold this long usually outlasts a tick, and then reaches the recorder all the same. */
  private static final long NOT_WORTH_SAMPLING = 5 * Clock.MILLIS;

  private static final int PER_SECOND = 1200;
  private static final int PER_SECOND_WHEN_SETTLED = 150;
  private static final int BURST = 2048;
  private static final int BURST_AFTER_A_LULL = 256;

  /**
   * Bounds the step back to the earlier share after a lull. A burst that ends just after that step
   * is miscounted by about one sample's weight.
   */
  private static final int MOST_HALVINGS_AT_ONCE = 5;

  /** How many entries in a row are recorded, now and then, to see which are re-entries. */
  private static final int CALIBRATION = 128;

  private static final long CALIBRATION_WHEN_SETTLED = 5 * Clock.SECONDS;

  private final Streak hotStreak = new Streak(5 * Clock.SECONDS);
  private final Streak manyLongerHolds = new Streak(10 * Clock.SECONDS);
  private int halvings;

  /** The halvings in force, which are none during a calibration. */
  private int published;

  /** The halvings that a lasting load has had, or zero. */
  private int settledHalvings;

  private int bucket;

  // Since the last review: the holds that filled the bucket, and those that were not brief.
  private long holds;
  private long longerHolds;

  private int calibrating;
  private long calibrated;
  private boolean everHot;
  private boolean hasMethods;
  private volatile long exactUntil;
  private volatile int[] indexes = {};

  /**
   * Keeps an entry of {@link Hooks#HALVINGS} in step with this sampler.
   *
   * @param method whether it is a synchronized method's
   */
  public synchronized void addSite(int index, boolean method) {
    int[] more = Arrays.copyOf(indexes, indexes.length + 1);
    more[more.length - 1] = index;
    indexes = more;
    hasMethods |= method;
    publish(calibrating > 0 ? 0 : halvings);
  }

  /** Undoes {@link #addSite}, and leaves the entry fit for another site. */
  public synchronized void removeSite(int index) {
    int[] fewer = indexes.clone();
    for (int i = 0; i < fewer.length; i++) {
      if (fewer[i] == index) {
        fewer[i] = fewer[fewer.length - 1];
        indexes = Arrays.copyOf(fewer, fewer.length - 1);
        break;
      }
    }
    Hooks.HALVINGS[index] = 0;
  }

  /** The sampling rate: a value of n samples one acquisition in 2^n. */
  public int halvings() {
    return published;
  }

  /** The weight of an acquisition, which is drawn now unless a hook has done that. */
  public int weigh(int drawn) {
    return drawn == Hooks.UNDRAWN ? Hooks.sample(published) : drawn;
  }

  /** Takes note of a hold that was timed. */
  public void timed(long nanos, int weight) {
    if (nanos >= NOT_WORTH_SAMPLING) {
      return;
    }
    if (nanos >= BRIEF) {
      longerHolds += weight;
      if (!manyLongerHolds.isLasting()) {
        return;
      }
    }
    holds += weight;
    if (calibrating > 0) {
      if (--calibrating <= 0) {
        publish(halvings);
      }
      return;
    }
    boolean resumes = halvings < settledHalvings;
    if (++bucket > (resumes ? BURST_AFTER_A_LULL : BURST)
        && halvings < MOST_HALVINGS
        && exactUntil < Hooks.tick) {
      bucket = resumes ? 0 : BURST / 2;
      everHot = true;
      halvings = resumes ? settledHalvings : halvings + 1;
      publish(halvings);
    }
  }

  /**
   * Adjusts the sampling rate to the recent load. The watchdog calls it.
   *
   * @param elapsed the time since the last review
   * @return whether another review is needed soon
   */
  public boolean review(long elapsed, long now) {
    bucket = (int) Math.max(0, bucket - elapsed * PER_SECOND / Clock.SECONDS);
    long seen = holds;
    long longer = longerHolds;
    holds = 0;
    longerHolds = 0;
    manyLongerHolds.note(longer * 1e9 / elapsed > 2 * PER_SECOND, elapsed);
    hotStreak.note(halvings > 0, elapsed);
    settledHalvings = hotStreak.isLasting() ? settledHalvings : 0;
    if (halvings == 0) {
      return settledHalvings > 0;
    }
    // One more sample than was seen: having seen none says little about the rate.
    double rate = (seen + (1L << halvings)) * 1e9 / elapsed;
    boolean settled = hotStreak.isLasting() && rate > 1.5 * PER_SECOND;
    int most = settled ? Math.min(halvings + 1, MOST_HALVINGS) : halvings;
    int wanted = settled && longer <= seen / 2 ? PER_SECOND_WHEN_SETTLED : PER_SECOND;
    int enough = 0;
    while (enough < most && rate / (1 << enough) > wanted) {
      enough++;
    }
    halvings = exactUntil > now ? 0 : enough;
    settledHalvings = settled ? Math.min(enough, MOST_HALVINGS_AT_ONCE) : settledHalvings;
    calibrating = 0;
    if (hasMethods
        && halvings > 0
        && now - calibrated > (settled ? CALIBRATION_WHEN_SETTLED : Clock.SECONDS)) {
      // Whether a method's entry is a re-entry shows only while the outer entry is recorded too.
      calibrated = now;
      calibrating = CALIBRATION;
    }
    publish(calibrating > 0 ? 0 : halvings);
    return halvings > 0 || settledHalvings > 0;
  }

  /** Asks for every acquisition to be recorded until then, whatever it costs. */
  public void keepExact(long until) {
    exactUntil = until;
  }

  public boolean isHot() {
    return halvings > 0;
  }

  /** Whether a hold may ever have gone unrecorded. */
  public boolean wasEverHot() {
    return everHot;
  }

  private void publish(int inForce) {
    published = inForce;
    for (int index : indexes) {
      Hooks.HALVINGS[index] = (byte) inForce;
    }
  }
}
