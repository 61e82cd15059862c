package dev.holdup.scan.follow;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.UserText;
import dev.holdup.hooks.Hooks;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds the threads that wait for a class's initialiser, and the thread that runs it. */
final class ClassInits {
  /** The budget for pauses covers so much of a dump, and the rest of it earns a rest of its own. */
  private static final long BUDGETED = 50 * Clock.MILLIS;

  private static final int REST = 1000;

  /** A dump that took longer than its threads explain has run cold code, or waited for a core. */
  private static final long MOST_REST_A_THREAD = 100 * Clock.MILLIS;

  /** With more threads a dump is a long pause, which only a possible deadlock is worth. */
  private static final int FEW_THREADS = 500;

  /** A class that is waited for, and the id of the thread that initialises it. */
  private record Init(String className, long thread) {}

  private final ThreadTable states;
  private final StatsTable table;
  private final Clock clock;
  private final ThreadStacks stacks;
  private final StackCache stackCache;
  private final LoadedClasses classes;
  private final StillThreads stillThreads = new StillThreads();

  /** What the last dump showed of each thread that has not run since. */
  private final Map<StillThreads.Stretch, Optional<Init>> known = new HashMap<>();

  private long nextDump;

  ClassInits(
      ThreadTable states,
      StatsTable table,
      Clock clock,
      ThreadStacks stacks,
      StackCache stackCache,
      LoadedClasses classes) {
    this.states = states;
    this.table = table;
    this.clock = clock;
    this.stacks = stacks;
    this.stackCache = stackCache;
    this.classes = classes;
  }

  void find(PlatformThreads platform, long now, BiConsumer<Thread, Resource> found) {
    IdentityHashMap<Thread, StillThreads.Stretch> still = stillThreads.among(platform.running, now);
    known.keySet().retainAll(new HashSet<>(still.values()));
    if (known.size() < still.size() && now >= nextDump && isWorthADump(still, platform, now)) {
      dump(still, platform.size());
    }
    Map<Init, List<Thread>> waiters = new HashMap<>();
    still.forEach(
        (thread, stretch) ->
            known
                .getOrDefault(stretch, Optional.empty())
                .ifPresent(
                    init -> waiters.computeIfAbsent(init, any -> new ArrayList<>()).add(thread)));
    waiters.forEach(
        (init, threads) -> {
          Thread runner = platform.platform(init.thread);
          ThreadState state = runner == null ? null : states.of(runner);
          Resource target =
              Resource.behind(
                  Stream.ofNullable(state).toList(),
                  table.named(UserText.cut(init.className), Kind.CLASS_INIT),
                  Reason.CLASS_INIT,
                  Certainty.FIRM,
                  threads.size());
          threads.forEach(thread -> found.accept(thread, target));
        });
  }

  private boolean isWorthADump(
      IdentityHashMap<Thread, StillThreads.Stretch> still, PlatformThreads platform, long now) {
    if (platform.size() <= FEW_THREADS) {
      return true;
    }
    List<StackCache.Wanted> wanted =
        still.keySet().stream()
            .flatMap(thread -> Stream.ofNullable(states.of(thread)))
            .map(thread -> new StackCache.Wanted(thread, now - 60 * Clock.SECONDS))
            .toList();
    stackCache.take(wanted.stream(), Need.DETAIL);
    return wanted.stream()
        .flatMap(one -> Stream.ofNullable(stackCache.of(one)))
        .flatMap(stack -> Arrays.stream(stack.frames()))
        .anyMatch(frame -> frame.getMethodName().equals("<clinit>"));
  }

  private void dump(IdentityHashMap<Thread, StillThreads.Stretch> still, int threads) {
    Class<?> commands =
        classes.opened("jdk.management", "com.sun.management.internal.DiagnosticCommandImpl");
    long start = clock.now();
    String text = commands == null ? null : stacks.pausing(() -> ThreadDump.print(commands));
    if (text == null) {
      return;
    }
    nextDump = start + restAfter(clock.now() - start, threads);
    ThreadDump dump = ThreadDump.parse(text);
    Map<String, Init> inits = new HashMap<>();
    still.forEach(
        (thread, stretch) ->
            known.put(
                stretch,
                Optional.ofNullable(dump.awaited().get(Hooks.id(thread)))
                    .map(name -> inits.computeIfAbsent(name, any -> init(name, dump)))));
  }

  static long restAfter(long dump, int threads) {
    return Math.max(
        Clock.SECONDS, Math.min(REST * (dump - BUDGETED), MOST_REST_A_THREAD * threads));
  }

  /**
   * A thread that has claimed a class first initialises its supertypes, with no frame to show it.
   */
  private Init init(String className, ThreadDump dump) {
    Long direct = dump.initialisers().get(className);
    if (direct != null) {
      return new Init(className, direct);
    }
    Set<String> above = new HashSet<>();
    classes.named(className).ifPresent(type -> addSupertypes(type, above));
    Stream<Long> waiting =
        dump.awaited().entrySet().stream()
            .filter(one -> above.contains(one.getValue()))
            .map(Map.Entry::getKey);
    Stream<Long> running = above.stream().map(dump.initialisers()::get).filter(Objects::nonNull);
    return new Init(
        className,
        Stream.concat(waiting, running.filter(id -> !className.equals(dump.awaited().get(id))))
            .findFirst()
            .orElse(0L));
  }

  private static void addSupertypes(Class<?> type, Set<String> names) {
    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .filter(above -> names.add(above.getName()))
        .forEach(above -> addSupertypes(above, names));
  }
}
