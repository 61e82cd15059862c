package dev.holdup.observe;

import dev.holdup.record.Recording;
import dev.holdup.site.SiteFinder;
import dev.holdup.state.Holder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The part of a scan that is about pools, executors and stamped locks. For the watchdog alone. */
public final class LoanScanner {
  public final ParkedBorrowers parked;

  private final Recording recording;
  private final ThreadStacks stacks;
  private final Sweep sweep;
  private final Borrowers borrowers;
  private final ExecutorScanner executors;

  public LoanScanner(Recording recording, ThreadStacks stacks, Sweep sweep, SiteFinder finder) {
    this.recording = recording;
    this.stacks = stacks;
    this.sweep = sweep;
    parked = new ParkedBorrowers(recording);
    borrowers = new Borrowers(recording, stacks);
    executors = new ExecutorScanner(recording, stacks, finder);
  }

  List<ContendedLock> glance(long now) {
    executors.glance(now);
    return borrowers.find(now, Effort.GLANCE);
  }

  List<ContendedLock> contended(long now, Effort effort) {
    parked.review(stacks);
    return borrowers.find(now, effort);
  }

  Collection<FollowedExecutor> executors(long now) {
    return executors.inspect(now);
  }

  /** The holds of all stamped locks. Those that are waited for are the ones in these lists. */
  List<Holder> stamps(List<ContendedLock> contended, long now) {
    List<Holder> holders = new ArrayList<>();
    contended.stream()
        .filter(lock -> lock.limit() == null)
        .forEach(lock -> holders.addAll(lock.holders()));
    Set<Object> listed = new HashSet<>();
    holders.forEach(holder -> listed.add(holder.lock()));
    recording.stamps.review(
        stamps -> holders.addAll(listed.contains(stamps) ? List.of() : stamps.holders(now)));
    holders.forEach(holder -> sweep.holder(holder, now));
    return holders;
  }
}
