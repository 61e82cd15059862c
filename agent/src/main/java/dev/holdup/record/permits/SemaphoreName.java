package dev.holdup.record.permits;

import dev.holdup.record.limit.ReturnPattern;
import dev.holdup.record.limit.StackTotals;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the semaphores of one name have in common, beyond their totals. */
final class SemaphoreName {
  final LockStats stats;
  final SemaphoreTable table;
  final ReturnPattern pattern = new ReturnPattern();
  final Refills refills;

  /** Every release from outside the acquiring call: an extra one can stay hidden for any time. */
  final StackTotals releasers;

  /** See {@link SemaphoreLimit#markGuarding}. */
  volatile boolean guarding;

  /** Counts for the instances that there was no room to track. */
  final SemaphoreLimit overflow;

  final AtomicBoolean overflowed = new AtomicBoolean();

  SemaphoreName(LockStats stats, SemaphoreTable table) {
    this.table = table;
    this.releasers = new StackTotals(table.health);
    this.refills = new Refills(table.places.sites, stats.key);
    this.stats = stats;

    Role role = stats.options.ignore() ? Role.IGNORED : Role.SIGNAL;
    overflow = new SemaphoreLimit(null, this, stats.options, role, null);
  }
}
