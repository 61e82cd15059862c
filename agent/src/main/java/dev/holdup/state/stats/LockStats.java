package dev.holdup.state.stats;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.EventRun;
import dev.holdup.base.clock.Sampler;
import dev.holdup.base.clock.Traffic;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Terms;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The totals of all instances that share a name and a kind. They outlive the instances. */
public final class LockStats {
  private static final int FORGOTTEN = Integer.MIN_VALUE / 2;

  /** The name in metrics and reports, which is the alias if there is one. Others may share it. */
  public final String name;

  /** The lock's own name, which is the one to write in a per-lock option. */
  public final String key;

  public final Kind kind;
  public final LockOptions options;
  public final long leakNanos;
  public final LongAdder acquisitions = new LongAdder();
  public final AtomicLong unmatched = new AtomicLong();
  public final Durations waits = new Durations();
  public final Durations holds = new Durations();
  public final Blame blame = new Blame();
  public final RecentTotals lately = new RecentTotals();
  public final HealthyDemand demand = new HealthyDemand();

  /** The callers that have timed out or been turned away. */
  public final EventRun refusals = new EventRun();

  /** The waiting time that the profile has not been given yet. */
  public final AtomicLong unprofiled = new AtomicLong();

  public final RateLimit waitSpans = Rate.SPANS_OF_A_NAME.limit();
  public final RateLimit holdSpans = Rate.SPANS_OF_A_NAME.limit();

  public final RateLimit refusedStacks = Rate.REFUSED_STACKS_OF_A_NAME.limit();

  /** For monitors, semaphores and pools. A lock has one for each site instead. */
  public final Sampler sampler = new Sampler();

  private final AtomicLongArray failures = new AtomicLongArray(Outcome.values().length);
  private final Queue<Sampler> siteSamplers = new ConcurrentLinkedQueue<>();
  private final Traffic traffic = new Traffic();
  private final RateLimit everyStack = Rate.NEEDED_STACKS_OF_A_NAME.limit();
  private final RateLimit someStacks = Rate.NEEDED_STACKS_OF_A_HOT_NAME.limit();
  private final RateLimit fewStacks = Rate.OTHER_STACKS_OF_A_NAME.limit();

  /** How many places and semaphores may add to it. Negative once it is forgotten. */
  private final AtomicInteger users = new AtomicInteger();

  /** How many limits of this name are tracked. */
  public final AtomicInteger instances = new AtomicInteger();

  private volatile Role role = Role.JDK;
  private volatile Terms terms;

  // Each of these only ever turns true.
  private volatile boolean lasting;

  private volatile boolean applications;

  private volatile boolean notable;
  private volatile boolean suspected;

  private volatile boolean contended;
  private volatile boolean exact;

  /** Written by the watchdog alone. */
  private volatile boolean busy;

  private long blamedRejections;

  private @Nullable String likelyHolder;

  LockStats(String name, String key, Kind kind, LockOptions options, long leakNanos) {
    this.name = name;
    this.key = key;
    this.kind = kind;
    terms = Terms.of(kind);
    this.options = options;
    this.leakNanos = leakNanos;
  }

  /**
   * Keeps it from being forgotten, until {@link #release}. Returns false if that comes too late.
   */
  public boolean retain() {
    return users.incrementAndGet() > 0;
  }

  public void release() {
    users.decrementAndGet();
  }

  public boolean isRetained() {
    return users.get() > 0;
  }

  /** Returns false if it has just been retained. */
  boolean forget() {
    return users.compareAndSet(0, FORGOTTEN);
  }

  public boolean isForgotten() {
    return users.get() < 0;
  }

  /** The words for what it lends or guards. */
  public Terms terms() {
    return terms;
  }

  public void terms(Terms its) {
    terms = its;
  }

  void markLasting() {
    lasting = true;
  }

  /** Whether an application's lasting code has used the name, and not only scripts. */
  public boolean isLasting() {
    return lasting;
  }

  /** Notes that code outside the JDK uses the lock, and whether in a way that has holds. */
  public void use(boolean withHolds) {
    if (withHolds ? !role.hasHolds() : role == Role.JDK) {
      synchronized (this) {
        role = role.hasHolds() ? role : withHolds ? Role.HELD : Role.SIGNAL;
      }
    }
  }

  /** Gives the name the role of the instance that was looked at last. */
  public void role(Role latest) {
    if (role != latest) {
      role = latest;
    }
  }

  /** Whether any code but the JDK's has created or used an instance. */
  public boolean isOutsideTheJdk() {
    return role != Role.JDK;
  }

  public void markApplications() {
    applications = true;
  }

  /** Whether the user's own code takes it or names it, and not only a library's. */
  public boolean isApplications() {
    return applications;
  }

  /** Whether any instance has holds: it is not a signal, and not one of the JDK's own. */
  public boolean hasHolds() {
    return role.hasHolds();
  }

  /** Whether those who wait for it are idle, with nobody in their way. */
  public boolean isSignal() {
    return role == Role.SIGNAL;
  }

  public boolean mayBeSignal() {
    return role == Role.SIGNAL || role == Role.MAYBE_SIGNAL;
  }

  /** Whether it keeps its permit gauges while no instance exists. */
  public boolean hasLimits() {
    return kind.hasPermits() && hasHolds();
  }

  public void failed(Outcome outcome) {
    failed(outcome, 1);
  }

  public void failed(Outcome outcome, long times) {
    failures.addAndGet(outcome.ordinal(), times);
    if (outcome != Outcome.INTERRUPTED) {
      refusals.extend();
    }
    markNotable();
  }

  public long failures(Outcome outcome) {
    return failures.get(outcome.ordinal());
  }

  /** Its timeouts and rejections. An interrupted caller was cancelled, and not refused. */
  public long refused() {
    return failures(Outcome.TIMEOUT) + failures(Outcome.REJECTED);
  }

  /** For the watchdog alone. */
  public boolean hasUnblamedRejections() {
    return failures(Outcome.REJECTED) > blamedRejections;
  }

  public long takeUnblamedRejections() {
    long fresh = failures(Outcome.REJECTED) - blamedRejections;
    blamedRejections += fresh;
    return fresh;
  }

  /** It has had a failure, a finding or a slow hold. */
  public void markNotable() {
    if (!notable) {
      notable = true;
    }
  }

  public boolean isNotable() {
    return notable;
  }

  /** It has made threads wait for long enough to have its code rewritten. */
  public void markContended() {
    contended = true;
  }

  public boolean wasContended() {
    return contended;
  }

  /** It has had a finding, and is worth more stacks. */
  public void markSuspected() {
    suspected = true;
  }

  public boolean isSuspected() {
    return suspected;
  }

  /** Whether it is acquired more than 1,000 times a second. */
  public boolean isBusy() {
    return busy;
  }

  /** Notes whom to blame for a wait whose real holder was not recorded, as {@code Class.method}. */
  @SuppressWarnings("ReferenceEquality") // Only saves a write to a shared cache line.
  public void likelyHolder(String function) {
    if (likelyHolder != function) {
      likelyHolder = function;
    }
  }

  public String likelyHolder() {
    String function = likelyHolder;
    return function == null ? StatsTable.OTHER : function;
  }

  /**
   * Whether a stack may be taken. One costs as much as a thousand uncontended locks.
   *
   * @param essential whether nothing else can show the line to fix. Such stacks are always taken at
   *     up to 1,000 calls a second, and sampled above that
   */
  public boolean affordsStack(boolean essential, long now) {
    if ((busy || sampler.isHot()) && !suspected) {
      return essential && someStacks.take(now);
    }
    return (essential ? everyStack : fewStacks).take(now);
  }

  public Sampler newSiteSampler() {
    Sampler own = new Sampler();
    siteSamplers.add(own);
    if (exact) {
      own.keepExact(Long.MAX_VALUE);
    }
    return own;
  }

  /** Records every call from the next review on. A monitor cannot leak, and stays sampled. */
  void stopSampling() {
    if (kind != Kind.MONITOR) {
      exact = true;
      sampler.keepExact(Long.MAX_VALUE);
      for (Sampler own : siteSamplers) {
        own.keepExact(Long.MAX_VALUE);
      }
    }
  }

  public void dropSiteSampler(Sampler own) {
    siteSamplers.remove(own);
  }

  /** The watchdog adapts the sampling. Returns whether it is wanted again soon. */
  public boolean reviewSampling(long elapsed, long now) {
    boolean again = sampler.review(elapsed, now);
    boolean hot = sampler.isHot();
    for (Sampler own : siteSamplers) {
      again |= own.review(elapsed, now);
      hot |= own.isHot();
    }
    if (hot) {
      busy = true;
    }
    return again;
  }

  /** The watchdog measures the rate, over a second or more. */
  public void reviewTraffic(long elapsed) {
    busy = traffic.isBusy(acquisitions.sum(), elapsed);
  }
}
