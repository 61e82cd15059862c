package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.jdk.SyncInternals;
import dev.holdup.model.Kind;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitCounts;
import dev.holdup.permits.PermitHolder;
import dev.holdup.record.Recording;
import dev.holdup.site.Place;
import dev.holdup.site.Site;
import dev.holdup.state.FoundHold;
import dev.holdup.state.Hold;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches each waiter with the holders of its lock. For the watchdog alone. */
public final class LockScanner {
  /** How far back a refusal counts as somebody wanting the lock. */
  private static final long RECENT = 2 * Clock.SECONDS;

  private final Recording recording;
  private final Sweep sweep;
  private final AbandonedLocks abandoned;
  private final RecordedHolds recorded;
  private final UnrecordedHolds unrecorded;
  private final MonitorOwners monitors;
  private final Waiters waiters;
  private final LoanScanner loans;
  private long lastScan = Long.MAX_VALUE;

  public LockScanner(
      Recording recording,
      Naming naming,
      PreAttachWaits preAttach,
      ThreadStacks stacks,
      Sweep sweep,
      LoanScanner loans) {
    this.recording = recording;
    this.loans = loans;
    this.sweep = sweep;
    abandoned = new AbandonedLocks(recording.health);
    recorded = new RecordedHolds(stacks);
    unrecorded = new UnrecordedHolds(recording, stacks);
    monitors = new MonitorOwners(recording, naming, stacks);
    waiters = new Waiters(recording, naming, preAttach, stacks);
  }

  /** Looks only at the locks that are waited for. */
  public List<ContendedLock> contended() {
    long now = recording.clock.now();
    Map<Object, ContendedLock> locks = waiters.find(now, Effort.GLANCE);
    for (ContendedLock lock : locks.values()) {
      if (lock.limit() != null) {
        lock.limit().holders(now).forEach(one -> lock.holders().add(one.holder()));
      }
    }
    findHolders(locks, now, Effort.GLANCE);
    return together(locks, loans.glance(now));
  }

  private static List<ContendedLock> together(
      Map<Object, ContendedLock> locks, List<ContendedLock> more) {
    return Stream.concat(locks.values().stream().map(ContendedLock::finished), more.stream())
        .toList();
  }

  /** Looks at everything. */
  public Scan scan(Effort effort) {
    long now = recording.clock.now();
    sweep.threads(
        recorded, now, holder -> abandoned.add(Objects.requireNonNull(holder.lock()), holder));
    Map<Object, ContendedLock> locks = waiters.find(now, effort);
    List<Holder> holders = findHolders(locks, now, effort);
    findHoldersOfRefused(locks, holders, now);
    List<ContendedLock> lent = loans.contended(now, effort);
    holders.addAll(loans.stamps(lent, now));
    List<Holder> wanted = new ArrayList<>();
    Stream.concat(holders.stream().filter(this::wasWanted), abandoned.waitedFor())
        .forEach(wanted::add);
    long lately = Math.min(now - RECENT, lastScan);
    lastScan = now;

    Map<Object, ContendedLock> byLimit = new HashMap<>();
    locks.values().forEach(lock -> byLimit.put(lock.limit(), lock));
    Set<Object> waitedFor = new HashSet<>(byLimit.keySet());
    lent.forEach(lock -> waitedFor.add(lock.limit()));
    List<LimitReading> limits = new ArrayList<>();
    List<LimitReading> collected = new ArrayList<>();
    Map<LockStats, PermitCounts> permits = new HashMap<>();
    BiConsumer<LimitReading, Boolean> note =
        (reading, exists) -> {
          if (exists) {
            sweep.limit(reading, now);
            reading.stats().doubtful(reading.stats().kind == Kind.SEMAPHORE && !reading.judged());
            permits.merge(reading.stats(), reading.counts(), PermitCounts::plus);
          } else if (!reading.holders().isEmpty()) {
            collected.add(reading);
          }
          if (!exists && !reading.surpluses().isEmpty()) {
            limits.add(reading.surplusesOnly());
          } else if (exists && reading.isEventful()) {
            limits.add(reading);
            List<Holder> own = reading.holders().stream().map(PermitHolder::holder).toList();
            holders.addAll(own);
            if (!own.isEmpty()
                && isShort(reading, now)
                && (waitedFor.contains(reading.limit())
                    || recording.demand.since(
                        Math.max(lately, own.get(0).since()), reading.limit()))) {
              wanted.addAll(own);
            }
            ContendedLock lock = byLimit.get(reading.limit());
            if (lock != null) {
              lock.holders().addAll(own);
            }
          }
        };
    recording.semaphores.readAll(now, note);
    locks.values().forEach(this::noteGuarding);
    recording.pools.readAll(now, reading -> note.accept(reading, true));
    Map<LockStats, Backlog> backlogs = new HashMap<>();
    List<BusyExecutor> executors = new ArrayList<>();
    for (FollowedExecutor executor : loans.executors(now)) {
      permits.merge(executor.stats, executor.counts(), PermitCounts::plus);
      backlogs.merge(executor.stats, executor.backlog(), Backlog::plus);
      holders.addAll(executor.holders());
      Optional.ofNullable(executor.takeBusy()).ifPresent(executors::add);
    }
    backlogs.values().removeIf(backlog -> backlog.tasks() == 0);
    return new Scan(
        now,
        together(locks, lent),
        List.copyOf(holders),
        wanted,
        List.copyOf(limits),
        collected,
        Map.copyOf(permits),
        Map.copyOf(backlogs),
        List.copyOf(executors),
        abandoned.takeFresh());
  }

  /** A pool also makes callers wait while it opens a connection, with no holder in their way. */
  private static boolean isShort(LimitReading limit, long now) {
    return limit.stats().kind != Kind.POOL
        || limit.counts().exhausted() > 0
        || limit.stats().refusals.length(now) > 0;
  }

  private void noteGuarding(ContendedLock lock) {
    LockStats stats = lock.stats();
    Place place = lock.limit() == null ? null : lock.waiters().get(0).place();
    if (stats != null
        && place != null
        && stats.mayBeSignal()
        && recording.places.in(place.frame(), Site.Operation.RELEASE).stream()
            .anyMatch(release -> release.site.lock().equals(place.site.lock()))) {
      stats.markGuarding();
    }
  }

  private boolean wasWanted(Holder holder) {
    Hold hold = holder.hold();
    Object lock = holder.lock();
    return hold instanceof FoundHold
        || (hold != null
            && lock != null
            && holder.kind() != Kind.MONITOR
            && recording.demand.since(hold.sinceAtMost(), lock));
  }

  /** Gives the locks and monitors their holders, and returns all that are known, wanted or not. */
  private List<Holder> findHolders(Map<Object, ContendedLock> locks, long now, Effort effort) {
    List<Holder> holders = new ArrayList<>();
    recording.threads.forEach(thread -> recorded.read(thread, now, holders::add));
    if (!locks.isEmpty()) {
      holders.forEach(holder -> match(locks, holder));
    }
    abandoned.forEach(
        (sync, holder) -> {
          holders.add(holder);
          add(locks.get(sync), holder);
        });
    abandoned.markWaitedFor(locks::containsKey);
    splitByName(locks);
    putLongestWaitedForFirst(locks);
    holders.addAll(monitors.complete(locks, now, effort));
    unrecorded.beginRound(effort);
    locks.forEach(
        (key, lock) -> {
          List<Holder> more = unrecorded.of(key, lock.stats(), lock.holders(), lock.oldestWait());
          lock.holders().addAll(more);
          holders.addAll(more);
        });
    return holders;
  }

  /** When a round cannot ask about every lock, one that is stuck must come before the busy ones. */
  private static void putLongestWaitedForFirst(Map<Object, ContendedLock> locks) {
    record Line(Object key, ContendedLock lock, long since) {}
    List<Line> lines = new ArrayList<>(locks.size());
    locks.forEach((key, lock) -> lines.add(new Line(key, lock, lock.oldestWait())));
    lines.sort(Comparator.comparingLong(Line::since));
    locks.clear();
    lines.forEach(line -> locks.put(line.key, line.lock));
  }

  /** A lock that only turns threads away has no waiter to lead to it. */
  private void findHoldersOfRefused(
      Map<Object, ContendedLock> locks, List<Holder> holders, long now) {
    record Refused(LockStats stats, List<Holder> known) {}
    // By identity: a monitor's hashCode is the application's code, and may need that very monitor.
    IdentityHashMap<Object, Refused> refused = new IdentityHashMap<>();
    recording.knownLocks.review(
        (sync, place) -> {
          Kind kind =
              recording.demand.since(now - RECENT, sync) ? SyncInternals.kindOf(sync) : null;
          if (kind != null && !locks.containsKey(sync)) {
            refused.put(sync, new Refused(place.stats(kind), new ArrayList<>()));
          }
        });
    BiConsumer<@Nullable Object, Holder> note =
        (sync, holder) -> {
          Refused lock = refused.get(sync);
          if (lock != null) {
            lock.known.add(holder);
          }
        };
    holders.forEach(holder -> note.accept(holder.lock(), holder));
    abandoned.forEach(note);
    refused.forEach((sync, lock) -> holders.addAll(unrecorded.of(sync, lock.stats, lock.known, 0)));
  }

  private static void match(Map<Object, ContendedLock> locks, Holder holder) {
    Object lock = holder.lock();
    if (lock == null || holder.kind() != Kind.MONITOR) {
      add(locks.get(lock), holder);
    } else if (lock instanceof LockStats || SyncInternals.isInflated(lock)) {
      add(locks.get(MonitorId.of(lock)), holder);
      add(locks.get(holder.stats()), holder);
    }
  }

  private static void add(@Nullable ContendedLock lock, Holder holder) {
    if (lock != null) {
      lock.holders().add(holder);
    }
  }

  /** Where only a monitor's name is known, its holder is known if one other thread holds one. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  private static void splitByName(Map<Object, ContendedLock> locks) {
    for (Object key : List.copyOf(locks.keySet())) {
      if (!(key instanceof LockStats name)) {
        continue;
      }
      ContendedLock all = Objects.requireNonNull(locks.remove(key));
      for (Waiter waiter : all.waiters()) {
        List<Holder> others =
            all.holders().stream().filter(one -> one.thread() != waiter.thread()).limit(2).toList();
        Holder only = others.size() == 1 && !name.sampler.isHot() ? others.get(0) : null;
        Object part = only == null || only.hold() == null ? key : only.hold();
        ContendedLock lock = locks.computeIfAbsent(part, any -> ContendedLock.of(null));
        lock.waiters().add(waiter);
        if (only != null && lock.holders().isEmpty()) {
          lock.holders().add(only);
        }
      }
    }
  }
}
