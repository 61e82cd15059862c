package dev.holdup.scan.jvm;

import dev.holdup.base.budget.Need;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Health;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.ThreadState;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one way to look at other threads' stacks and monitors. It rations the looks by their number
 * and, where they stop the JVM, by the time that they take. Ask about many threads at once where
 * you can: they share one pause.
 */
public final class ThreadStacks {
  /** The most threads in one rationed look. */
  public static final int BATCH = 64;

  /** From Java 19 on, taking a stack stops only its own thread. */
  private static final boolean PAUSE = Runtime.version().feature() < 19;

  private static final int VIRTUAL_SAMPLE = 256;

  private final Clock clock;
  private final Pauses pauses;
  private final Map<Need, RateLimit> rations = new EnumMap<>(Need.class);

  public ThreadStacks(Clock clock, Health health) {
    this.clock = clock;
    pauses = new Pauses(clock, health, () -> AgentThreads.live(true).size());
  }

  /** Null if the thread has ended, or the ration is used up. */
  public @Nullable CallStack of(@Nullable ThreadState thread, Need need) {
    return thread == null ? null : of(List.of(thread), need).get(thread);
  }

  /** The stacks of as many of the first threads as the ration allows. */
  public Map<ThreadState, CallStack> of(Collection<ThreadState> threads, Need need) {
    return unrationed(rationed(threads, need, PAUSE));
  }

  /** The same, with each stack as deep as the JVM gives it. */
  public Map<ThreadState, StackTraceElement[]> allFrames(
      Collection<ThreadState> threads, Need need) {
    return ask(rationed(threads, need, PAUSE), this::frames);
  }

  /** The monitors of as many of the first threads as the ration allows. */
  public Map<ThreadState, JvmMonitors.Owned> monitorsOf(
      Collection<ThreadState> threads, Need need) {
    return unrationedMonitors(rationed(threads, need, JvmMonitors.ownedPauses()));
  }

  private List<ThreadState> rationed(Collection<ThreadState> threads, Need need, boolean pausing) {
    if (threads.isEmpty() || (pausing && !pauses.affords(need))) {
      return List.of();
    }
    RateLimit ration = rations.computeIfAbsent(need, Need::limit);
    long now = clock.now();
    List<ThreadState> allowed = new ArrayList<>();
    for (ThreadState thread : threads) {
      if (!thread.hasEnded()) {
        if (allowed.size() == BATCH || !ration.take(now)) {
          break;
        }
        allowed.add(thread);
      }
    }
    return allowed;
  }

  /** Asks some other question that stops the JVM. Null if that cannot be afforded now. */
  public <T> @Nullable T pausing(Supplier<T> question) {
    return pauses.affords(Need.EVIDENCE) ? pauses.during(question) : null;
  }

  /** For a look that cannot wait. Its pause is paid for all the same. */
  public Map<ThreadState, CallStack> unrationed(List<ThreadState> threads) {
    return ask(
        threads,
        live -> {
          List<StackTraceElement[]> all = frames(live);
          return IntStream.range(0, all.size())
              .mapToObj(i -> CallStack.of(live.get(i), all.get(i)))
              .toList();
        });
  }

  public Map<ThreadState, JvmMonitors.Owned> unrationedMonitors(List<ThreadState> threads) {
    return ask(
        threads,
        live ->
            JvmMonitors.ownedPauses()
                ? pauses.during(() -> JvmMonitors.owned(live))
                : JvmMonitors.owned(live));
  }

  private static <T> Map<ThreadState, T> ask(
      List<ThreadState> states, Function<List<Thread>, List<T>> question) {
    List<ThreadState> asked = new ArrayList<>();
    List<Thread> live = new ArrayList<>();
    for (ThreadState state : states) {
      Thread thread = state.get();
      if (thread != null) {
        asked.add(state);
        live.add(thread);
      }
    }
    List<T> answers = live.isEmpty() ? List.of() : question.apply(live);
    Map<ThreadState, T> byThread = new HashMap<>();
    for (int i = 0; i < answers.size(); i++) {
      byThread.put(asked.get(i), answers.get(i));
    }
    return byThread;
  }

  private List<StackTraceElement[]> frames(List<Thread> threads) {
    return PAUSE ? pauses.during(() -> dump(threads)) : dump(threads);
  }

  /** The stacks of any number of threads. Null if that would be a pause that cannot be afforded. */
  @Nullable List<StackTraceElement[]> ofMany(List<Thread> threads) {
    return PAUSE ? pausing(() -> dump(threads)) : dump(threads);
  }

  /**
   * The frames of all platform threads and of some virtual ones. Null if that cannot be afforded.
   */
  @Nullable Set<StackTraceElement> runningFrames() {
    List<Thread> threads = new ArrayList<>();
    AllThreads all = new AllThreads();
    all.forEachVirtual(threads::add);
    threads.subList(Math.min(threads.size(), VIRTUAL_SAMPLE), threads.size()).clear();
    all.forEachPlatform(threads::add);
    List<StackTraceElement[]> stacks = ofMany(threads);
    return stacks == null
        ? null
        : stacks.stream().flatMap(Arrays::stream).collect(Collectors.toSet());
  }

  /** One stack for each thread, which is empty if the thread has ended. */
  private static List<StackTraceElement[]> dump(List<Thread> threads) {
    if (!PAUSE) {
      return threads.stream().map(ThreadInternals::stack).toList();
    }
    try {
      // What getAllStackTraces calls: one safepoint for any number of threads.
      Method dump = Thread.class.getDeclaredMethod("dumpThreads", Thread[].class);
      dump.setAccessible(true);
      Object stacks = dump.invoke(null, (Object) threads.toArray(Thread[]::new));
      return Arrays.stream((StackTraceElement[][]) stacks)
          .map(frames -> frames == null ? new StackTraceElement[0] : frames)
          .toList();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot take threads' stacks", e);
    }
  }
}
