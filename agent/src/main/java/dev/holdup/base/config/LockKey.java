package dev.holdup.base.config;

import org.jspecify.annotations.Nullable;

/** What can be said about one lock, as {@code lock.NAME.KEY}. */
enum LockKey implements OptionKey {
  LIMIT(
      "a number of permits, 1 or more",
      "The limit of a semaphore or a declared pool, in place of the observed or estimated one"),
  ROLE(
      "limit or signal",
      "A limit's permits are held and returned. A signal's are only sent, so it has no holds, permit gauges or findings"),
  LEAK(Values.DURATION, "Replaces `leak` for this lock"),
  ALIAS("any name but other", "The name to show in metrics, findings and spans"),
  RESIZE(
      "methods as com.acme.Pool.resize, with ; between them",
      "Acquires and releases under these methods change the limit"),
  MUTE(
      "any of unmatched_release, permit_leak, lock_leak, long_hold, deadlock, event_loop_blocked and lock_order, with ; between them",
      "Finding types that are not raised for this lock"),
  IGNORE(Values.BOOLEAN, "`true` records nothing about this lock");

  static final String PREFIX = "lock.";

  private final String accepts;
  private final String meaning;

  LockKey(String accepts, String meaning) {
    this.accepts = accepts;
    this.meaning = meaning;
  }

  static @Nullable LockKey named(String key) {
    return OptionKey.find(values(), key);
  }

  /** Whether repeating the key in one source adds to it, so that pasted lines do not collide. */
  boolean addsUp() {
    return this == RESIZE || this == MUTE;
  }

  @Override
  public String accepts() {
    return accepts;
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
