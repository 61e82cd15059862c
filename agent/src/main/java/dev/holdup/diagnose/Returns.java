package dev.holdup.diagnose;

import dev.holdup.model.Kind;
import dev.holdup.observe.Need;
import dev.holdup.observe.RecentStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.site.CallStack;
import dev.holdup.site.Cleanup;
import dev.holdup.site.Place;
import dev.holdup.site.Stretch;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says whether the calls that would give permits or borrowed objects back are still running. If
 * they are not, what looks like a deadlock is a leak, or another thread has the job.
 */
final class Returns {
  /** So many holders have their stacks checked, and stand for any others. */
  private static final int CHECKED = 32;

  /** Fewer than these say too little about holders that have no stack. */
  private static final int FEWEST_FOR_OTHERS = 8;

  private static final int MOST_REMEMBERED = 256;

  /** A hold that has outlived the call that took it, and the wait that its thread is in. */
  record Lease(Holder holder, Waiter waiter) {}

  private final RecentStacks stacks;
  private final Function<Stretch, Cleanup> reader;
  private final Map<Stretch, Cleanup> cleanups = new HashMap<>();

  Returns(RecentStacks stacks, Function<Stretch, Cleanup> reader) {
    this.stacks = stacks;
    this.reader = reader;
  }

  /** Whether each thread waits further down one of the methods that are known to release. */
  boolean ofPermits(List<Lease> leases, List<StackTraceElement> callers) {
    return !callers.isEmpty()
        && callers(leases, holder -> holder.stack() != null)
            .filter(
                all -> all.stream().allMatch(caller -> CallStack.isAmong(caller.frame(), callers)))
            .isPresent();
  }

  /** What the least sure of the methods that have borrowed, and are still running, will do. */
  Cleanup ofLoans(List<Lease> loans) {
    if (cleanups.size() > MOST_REMEMBERED) {
      cleanups.clear();
    }
    return callers(loans, holder -> holder.stack() != null || holder.place() != null)
        .orElse(List.of())
        .stream()
        .map(caller -> cleanups.computeIfAbsent(caller, reader))
        .min(Comparator.naturalOrder())
        .orElse(Cleanup.NONE);
  }

  /** For each lease that is checked, the method that took it and then went on to the wait. */
  private Optional<List<Stretch>> callers(List<Lease> leases, Predicate<Holder> known) {
    // Two leases of a thread with one stack, or with none, may be from a call that has ended.
    Set<List<Long>> calls = new HashSet<>();
    for (Lease lease : leases) {
      CallStack acquire = lease.holder.stack();
      if (!calls.add(
          List.of(lease.waiter.thread().id(), acquire == null ? 0 : acquire.fingerprint()))) {
        return Optional.empty();
      }
    }
    List<Lease> checked =
        leases.stream().filter(lease -> known.test(lease.holder)).limit(CHECKED).toList();
    if (checked.size() < Math.min(leases.size(), FEWEST_FOR_OTHERS)) {
      return Optional.empty();
    }
    stacks.takeOf(checked.stream().map(Lease::waiter), Need.EVIDENCE);
    List<Stretch> callers =
        checked.stream().flatMap(lease -> Stream.ofNullable(caller(lease))).toList();
    return callers.size() == checked.size() ? Optional.of(callers) : Optional.empty();
  }

  private @Nullable Stretch caller(Lease lease) {
    CallStack now = stacks.of(lease.waiter);
    if (now == null) {
      return null;
    }
    CallStack acquire = lease.holder.stack();
    Place place = lease.holder.place();
    if (acquire == null) {
      return place == null ? null : past(place, now);
    }
    Stretch caller = acquire.sharedCallerOfWait(now);
    // Two borrows from one line of the application may take different ways through the library.
    return caller == null
            || lease.holder.kind() != Kind.POOL
            || Where.fromSite(null, now).contains(caller.frame())
        ? caller
        : null;
  }

  private static @Nullable Stretch past(Place place, CallStack now) {
    return Arrays.stream(now.frames())
        .filter(frame -> place.isIn(frame) && frame.getLineNumber() > place.site.line())
        .findFirst()
        .map(frame -> new Stretch(place.site.line(), frame))
        .orElse(null);
  }
}
