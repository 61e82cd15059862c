package dev.holdup.analysis.findings;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.FindingType.Trait;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Listener;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings: merged by site, bounded, announced once, and withdrawn when they stop being true.
 */
public final class Findings {
  public static final int MOST = Budget.FINDINGS.entries();

  /** How long a finding about a past event stays active. */
  public static final long REMEMBERED = 3600 * Clock.SECONDS;

  private record FindingKey(FindingType type, LockStats stats, String site) {
    static FindingKey of(Fault fault) {
      return new FindingKey(
          fault.type(),
          fault.stats(),
          fault.basis() == Fault.SiteProof.KNOWN_LINE ? fault.where().site() : "");
    }
  }

  private static final class TrackedFinding {
    final long id;
    final long firstSeen;
    Fault fault;
    long count;
    long lastSeen;
    boolean active;
    boolean everConfirmed;

    /** Whether it is about something that happened, and not about how things stand. */
    boolean event;

    TrackedFinding(long id, Fault fault, long now) {
      this.id = id;
      this.fault = fault;
      this.firstSeen = now;
    }
  }

  private final Clock clock;
  private final Health health;
  private final Listener listener;
  private final Map<FindingKey, TrackedFinding> entries = new LinkedHashMap<>();
  private final Queue<TrackedFinding> unannounced = new ArrayDeque<>();
  private long ids;

  public Findings(Clock clock, Health health, Listener listener) {
    this.clock = clock;
    this.health = health;
    this.listener = listener;
  }

  /** Records one more occurrence of an event, such as an unmatched release. */
  public void happened(Fault fault) {
    TrackedFinding entry = entry(fault);
    if (entry != null) {
      // If the line is guessed, the latest guess wins, since it rests on more evidence.
      entry.fault =
          fault.basis() == Fault.SiteProof.KNOWN_LINE ? better(entry.fault, fault) : fault;
      entry.count = (entry.event ? entry.count : 0) + fault.count();
      entry.event = true;
    }
  }

  /** Takes back {@code count} of this lock's events, which have turned out not to be proven. */
  @SuppressWarnings("ReferenceEquality") // There is one LockStats for each lock name.
  public void withdraw(FindingType type, LockStats stats, long count) {
    long left = count;
    for (TrackedFinding entry : entries.values()) {
      if (entry.event && entry.fault.type() == type && entry.fault.stats() == stats) {
        long part = Math.min(left, entry.count);
        left -= part;
        entry.event = part < entry.count;
        entry.count -= entry.event ? part : 0;
        entry.everConfirmed &= entry.event;
      }
    }
  }

  /**
   * Records the faults that one round of the detectors has found, and announces the new findings.
   * Any other finding turns inactive, unless it is about an event that is recent or still has its
   * effect.
   *
   * @param lasting the locks whose past events of a type still have their effect
   */
  public void stand(List<Fault> faults, Map<FindingType, Set<LockStats>> lasting) {
    long now = clock.now();
    for (TrackedFinding entry : entries.values()) {
      entry.active =
          entry.event
              && (now - entry.lastSeen < REMEMBERED
                  || lasting
                      .getOrDefault(entry.fault.type(), Set.of())
                      .contains(entry.fault.stats()));
    }
    Map<FindingKey, TrackedFinding> seen = new HashMap<>();
    for (Fault fault : faults) {
      TrackedFinding entry = entry(fault);
      if (entry != null && !entry.event) {
        boolean first = seen.put(FindingKey.of(fault), entry) == null;
        entry.fault = first ? fault : better(entry.fault, fault);
        entry.count = (first ? 0 : entry.count) + fault.count();
      } else if (entry != null) {
        entry.fault = better(entry.fault, fault);
      }
    }
    while (!unannounced.isEmpty()) {
      // Taken off first: a listener that throws must not hear of it again and again.
      TrackedFinding entry = unannounced.remove();
      listener.found(finding(entry), entry.fault.trace());
    }
  }

  /** Chooses the sighting to show: a confirmed one, and then one that has a stack. */
  private static Fault better(Fault known, Fault other) {
    if (known.confidence() != other.confidence()) {
      return known.confidence() == Confidence.CONFIRMED ? known : other;
    }
    boolean event = other.type().traits.contains(Trait.PAST_EVENT);
    int longer =
        Integer.compare(
            Math.min(other.where().stack().size(), 2), Math.min(known.where().stack().size(), 2));
    return longer > 0 || (longer == 0 && event) ? other : known;
  }

  private @Nullable TrackedFinding entry(Fault fault) {
    LockStats stats = fault.stats();
    if (stats.options.silences(fault.type())) {
      return null;
    }
    FindingKey key = FindingKey.of(fault);
    TrackedFinding entry = entries.get(key);
    long now = clock.now();
    if (entry == null) {
      if (entries.size() >= MOST && !evict()) {
        health.add(Health.Count.UNTRACKED_FINDINGS, 1);
        return null;
      }
      entry = new TrackedFinding(++ids, fault, now);
      entries.put(key, entry);
      unannounced.add(entry);
      stats.markNotable();
      if (!fault.type().traits.contains(Trait.RISK_ONLY)) {
        stats.markSuspected();
      }
    }
    entry.active = true;
    entry.everConfirmed |= fault.confidence() == Confidence.CONFIRMED;
    entry.lastSeen = now;
    return entry;
  }

  /**
   * Makes room by dropping a finding that is inactive or only a risk: one that was never confirmed
   * if there is one, and then the one seen longest ago. Returns false if there is none.
   */
  private boolean evict() {
    long now = clock.now();
    return entries.entrySet().stream()
        .filter(
            one ->
                one.getKey().type.traits.contains(Trait.RISK_ONLY)
                    || (!one.getValue().active
                        && now - one.getValue().lastSeen > 10 * Clock.SECONDS))
        .min(
            Map.Entry.comparingByValue(
                Comparator.comparing((TrackedFinding one) -> one.everConfirmed)
                    .thenComparingLong(one -> one.lastSeen)))
        .map(Map.Entry::getKey)
        .map(entries::remove)
        .isPresent();
  }

  /** Active ones first, then confirmed ones, then the oldest. */
  public List<Finding> list() {
    return entries.values().stream().map(this::finding).sorted(Finding.mostUrgentFirst()).toList();
  }

  /** The locks that have findings, and whether any of a lock's is active. */
  public Map<LockStats, Boolean> locks() {
    Map<LockStats, Boolean> locks = new HashMap<>();
    entries.forEach((key, entry) -> locks.merge(key.stats, entry.active, Boolean::logicalOr));
    return locks;
  }

  /** The permits in this lock's active leak findings. */
  public long leaked(LockStats stats) {
    return activeLeaks(stats).mapToLong(one -> one.count).sum();
  }

  /**
   * The leaked permits that are known to have been out too long, and not just inferred from a
   * trend.
   */
  public long overdue(LockStats stats) {
    return overdueLeaks(stats).mapToLong(one -> one.count).sum();
  }

  private Stream<TrackedFinding> activeLeaks(LockStats stats) {
    return entries.values().stream()
        .filter(one -> one.active && one.fault.stats().equals(stats))
        .filter(one -> one.fault.type() == FindingType.PERMIT_LEAK);
  }

  private Stream<TrackedFinding> overdueLeaks(LockStats stats) {
    return activeLeaks(stats).filter(one -> one.fault.basis() != Fault.SiteProof.TREND);
  }

  /** A leak's line, and whether that is only the likeliest candidate. */
  public record Leak(Where where, long permits, boolean guessed) {}

  /** The largest of this lock's active leaks that are more than a trend. */
  public Optional<Leak> largestLeak(LockStats stats) {
    return overdueLeaks(stats)
        .max(Comparator.comparingLong(one -> one.count))
        .map(
            one ->
                new Leak(
                    one.fault.where(), one.count, one.fault.basis() != Fault.SiteProof.KNOWN_LINE));
  }

  /** A fault in the form of a finding, which is neither listed nor announced. */
  public Finding unlisted(Fault fault) {
    TrackedFinding entry = new TrackedFinding(++ids, fault, clock.now());
    entry.active = true;
    entry.count = fault.count();
    entry.lastSeen = entry.firstSeen;
    return finding(entry);
  }

  private Finding finding(TrackedFinding entry) {
    Fault fault = entry.fault;
    LockStats stats = fault.stats();
    String silence = LockOptions.line(stats.key, "mute", fault.type().label());
    return new Finding(
        entry.id,
        fault.type(),
        stats.name,
        stats.kind,
        entry.active,
        fault.confidence(),
        entry.everConfirmed,
        entry.count,
        fault.message().apply(entry.count) + caller(fault.where()) + " To silence this: " + silence,
        fault.where().site(),
        fault.where().function(),
        fault.where().stack(),
        applicationFrames(fault),
        silence,
        clock.instant(entry.firstSeen),
        clock.instant(entry.lastSeen),
        fault.evidence());
  }

  private static String caller(Where where) {
    return Where.ownIn(where.stack())
        .filter(frame -> !frame.equals(where.site()))
        .map(
            frame -> " That line is a library's, and the application called it from " + frame + '.')
        .orElse("");
  }

  private static List<String> applicationFrames(Fault fault) {
    Finding.Evidence evidence = fault.evidence();
    return Stream.of(
            Stream.of(fault.where().stack(), evidence.holderStack()),
            evidence.stacks().stream(),
            evidence.candidates().stream().map(Finding.Candidate::stack))
        .flatMap(stacks -> stacks)
        .flatMap(stack -> Where.ownIn(stack).stream())
        .distinct()
        .toList();
  }
}
