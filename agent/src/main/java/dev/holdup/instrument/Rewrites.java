package dev.holdup.instrument;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.instrument.sites.ClassFileSiteFinder;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.state.site.Hooking;
import dev.holdup.state.site.Rewriting;
import dev.holdup.state.site.Sites;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings the loaded classes into line with the {@link Detail} that is wanted. It has a thread of
 * its own while there is work: a retransformation can wait for a class loader that a stuck thread
 * has locked, and the watchdog must not.
 *
 * <p>Each batch stops the JVM once, and discards the compiled code that has inlined its methods. So
 * batches are small, and each is followed by a rest.
 */
final class Rewrites implements Rewriting {
  private static final int BATCH = 16;

  /** A batch earns a rest this many times as long. */
  private static final int REST = 10;

  private final Detail detail;
  private final Sites sites;
  private final Health health;
  private final Supplier<Class<?>[]> loaded;
  private final Consumer<List<Class<?>>> retransform;
  final ClassFileSiteFinder finder;

  @GuardedBy("this")
  private boolean due;

  @GuardedBy("this")
  private @Nullable Thread thread;

  private volatile boolean stopped;

  Rewrites(
      LockCalls calls,
      Detail detail,
      Sites sites,
      Health health,
      Supplier<Class<?>[]> loaded,
      Consumer<List<Class<?>>> retransform) {
    this.detail = detail;
    this.sites = sites;
    this.health = health;
    this.loaded = loaded;
    this.retransform = retransform;
    finder = new ClassFileSiteFinder(calls, sites, health, loaded, this::begin);
  }

  @Override
  public void change(Map<String, Boolean> hooked) {
    detail.decide(hooked);
    begin();
  }

  private synchronized void begin() {
    due = true;
    if (thread == null && !stopped) {
      thread = AgentThreads.create("rewriter", this::work);
      thread.start();
    }
  }

  private synchronized boolean takeDue() {
    boolean was = due && !stopped;
    due = false;
    thread = was ? thread : null;
    return was;
  }

  private void work() {
    while (takeDue()) {
      try {
        List<Class<?>> classes = outOfLine();
        for (int from = 0; from < classes.size() && !stopped; from += BATCH) {
          long start = System.nanoTime();
          retransform.accept(classes.subList(from, Math.min(from + BATCH, classes.size())));
          long nanos = System.nanoTime() - start;
          // The whole call is counted: how much of it the JVM stood still cannot be known.
          health.add(Count.PAUSES, 1);
          health.add(Count.PAUSE_NANOS, nanos);
          LockSupport.parkNanos(stopped ? 0 : nanos * REST);
        }
      } catch (Throwable e) {
        health.add(Count.ERRORS_TRANSFORMER, 1);
      }
    }
  }

  /** The loaded classes that have hooks which are no longer wanted, or lack some that are. */
  List<Class<?>> outOfLine() {
    Set<String> unread =
        sites.classesWith(
            (site, hooking) -> hooking == Hooking.UNREAD && detail.mayHook(site.className()));
    if (!unread.isEmpty()) {
      finder.scanUnread(unread);
    }
    Set<String> names =
        sites.classesWith(
            (site, hooking) ->
                switch (hooking) {
                  case HOOKED -> !detail.hooks(site);
                  case UNCHANGED -> detail.hooks(site);
                  case UNREADABLE -> true;
                  case FIXED, UNREAD -> false;
                });
    return names.isEmpty()
        ? List.of()
        : Stream.of(loaded.get()).filter(type -> names.contains(type.getName())).toList();
  }

  /** Ends the work for good, and waits a while for a batch that has begun. */
  void stop() {
    Thread working;
    synchronized (this) {
      stopped = true;
      working = thread;
    }
    if (working != null) {
      AgentThreads.awaitEnd(working);
    }
  }
}
