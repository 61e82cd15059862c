package dev.holdup.base.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The options, most needed first. The table in docs/reference/options.md is checked against these.
 */
enum Option implements OptionKey {
  PORT(
      "9477",
      "a number from 0 to 65535, or off",
      "The HTTP port. `0` takes a free one, and `off` serves nothing"),
  HOST(
      "127.0.0.1",
      "an IP address or a host name",
      "The address to bind. Off loopback only `/metrics` is open, and the rest needs the token"),
  TOKEN_FILE(
      "",
      "a path",
      "A file with the secret that guards the page and the report. Without it they answer only the JVM's user and root"),
  LEAK("60s", Values.DURATION, "A permit or lock held this long becomes a finding"),
  STALL("5s", Values.DURATION, "A stall that holds callers up for this long becomes an incident"),
  SLOW("20ms", Values.DURATION, "A wait this long, and the hold behind it, get a stack and a span"),
  OTLP(
      "off",
      "an http or https URL, env or off",
      "Pushes spans and metrics over OTLP/HTTP to this base URL, or with `env` to the endpoint in `OTEL_*`"),
  REPORT(
      "",
      "a path",
      "A file that gets the JSON report on each new finding, as an incident begins, grows worse and ends, and at exit. `%p` is the pid"),
  LOG("text", "text, json or off", "How findings and incidents are logged on stderr"),
  CONFIG("", "a path", "A properties file in UTF-8 with any other option and the per-lock keys"),
  APP(
      "",
      Values.PREFIXES,
      "Your own code, which sites, holders and roots name. With none, it is [worked out](coverage.md#whose-code)"),
  KINDS(
      "semaphore;lock;monitor;pool;executor",
      "any of semaphore, lock, monitor, pool and executor, with ; between them",
      "What to watch. `lock` is `ReentrantLock`, `ReentrantReadWriteLock` and `StampedLock`"),
  INCLUDE(
      "",
      Values.PREFIXES,
      "Watches only this code. With none, all application and library code is watched"),
  EXCLUDE("", Values.PREFIXES, "Leaves this code alone, even where `include` names it"),
  DETAIL(
      "auto",
      "auto or full",
      "`auto` leaves libraries' monitors and locks [unchanged](coverage.md#detail) until they make threads wait. `full` counts every one from the start"),
  EXPORT(
      "active",
      "active or all",
      "`all` gives every lock its series at once, not only when it first matters, and makes `full` the default of `detail`"),
  MAX_LOCKS(
      "50",
      "a number from 0 to 10000",
      "Named series for this many semaphores and pools, and for this many other locks"),
  ENABLED("true", Values.BOOLEAN, "`false` leaves the application unwatched");

  private final String fallback;
  private final String accepts;
  private final String meaning;

  Option(String fallback, String accepts, String meaning) {
    this.fallback = fallback;
    this.accepts = accepts;
    this.meaning = meaning;
  }

  static @Nullable Option named(String key) {
    return OptionKey.find(values(), key);
  }

  /** The default as a user would write it; empty for none. */
  String fallback() {
    return fallback;
  }

  String variable() {
    return "HOLDUP_" + key().toUpperCase(Locale.ROOT).replace('-', '_');
  }

  boolean isPath() {
    return this == TOKEN_FILE || this == REPORT || this == CONFIG;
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
