package dev.holdup.instrument;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.ParsedClass;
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
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;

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

  /** The methods that threads were last seen in, by their class. */
  private volatile Map<String, Set<String>> running = Map.of();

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

  @Override
  public void running(Set<StackTraceElement> frames) {
    running =
        frames.stream()
            .collect(
                groupingBy(
                    StackTraceElement::getClassName,
                    mapping(StackTraceElement::getMethodName, toSet())));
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
    Set<String> lacking =
        sites.classesWith(
            (site, hooking) ->
                hooking == Hooking.UNREADABLE
                    || (hooking == Hooking.UNCHANGED && detail.hooks(site)));
    Set<String> surplus =
        sites.classesWith((site, hooking) -> hooking == Hooking.HOOKED && !detail.hooks(site));
    return Stream.of(loaded.get())
        .filter(
            type ->
                lacking.contains(type.getName())
                    || (surplus.contains(type.getName()) && !isLooping(type)))
        .toList();
  }

  /**
   * Whether a thread may be in a loop of this class. The JIT never compiles a method that has been
   * replaced, so that loop would be interpreted from then on, which costs more than any hook.
   */
  private boolean isLooping(Class<?> type) {
    Set<String> methods = running.get(type.getName());
    if (methods == null) {
      return false;
    }
    try (ClassFiles files = new ClassFiles(type.getProtectionDomain())) {
      byte[] bytes = files.of(type);
      return bytes == null
          || new ParsedClass(bytes, new ParsedClass.Named(methods))
              .bodies.stream().anyMatch(body -> jumpsBack(body.code().instructions));
    }
  }

  private static boolean jumpsBack(InsnList code) {
    return Stream.of(code.toArray())
        .anyMatch(
            at -> at instanceof JumpInsnNode jump && code.indexOf(jump.label) < code.indexOf(jump));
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
