package dev.holdup.permits;

import dev.holdup.stats.LockStats;
import dev.holdup.stats.Role;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the semaphores of one name have in common, beyond their totals. */
final class SemaphoreName {
  final LockStats stats;
  final SemaphoreTable table;
  final ReturnPattern pattern = new ReturnPattern();
  final Refills refills;

  /** Every release from outside the acquiring call: an extra one can stay hidden for any time. */
  final Origins releasers;

  /** See {@link WatchedSemaphore#markGuarding}. */
  volatile boolean guarding;

  /** Counts for the instances that there was no room to track. */
  final WatchedSemaphore overflow;

  final AtomicBoolean overflowed = new AtomicBoolean();

  SemaphoreName(LockStats stats, SemaphoreTable table) {
    this.table = table;
    this.releasers = new Origins(table.health);
    this.refills = new Refills(table.places.sites, stats.key);
    this.stats = stats;

    Role role = stats.options.ignore() ? Role.IGNORED : Role.SIGNAL;
    overflow = new WatchedSemaphore(null, this, stats.options, role, null);
  }
}
