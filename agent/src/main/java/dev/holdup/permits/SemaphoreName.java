package dev.holdup.permits;

import dev.holdup.model.Health;
import dev.holdup.site.Sites;
import dev.holdup.stats.LockStats;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** What the semaphores of one name have in common, beyond their totals. */
final class SemaphoreName {
  final LockStats stats;
  final HoldListener listener;
  final Health health;
  final ReturnPattern pattern = new ReturnPattern();
  final Refills refills;

  /** Every release from outside the acquiring call: an extra one can stay hidden for any time. */
  final Origins releasers;

  final AtomicInteger instances = new AtomicInteger();

  /** Counts for the instances that there was no room to track. */
  final WatchedSemaphore overflow;

  final AtomicBoolean overflowed = new AtomicBoolean();

  SemaphoreName(LockStats stats, Sites sites, HoldListener listener, Health health) {
    this.health = health;
    this.releasers = new Origins(health);
    this.refills = new Refills(sites, stats.key);
    this.stats = stats;
    this.listener = listener;
    Role role = stats.options.ignore() ? Role.IGNORED : Role.SIGNAL;
    overflow = new WatchedSemaphore(null, this, stats.options, role, null);
  }
}
