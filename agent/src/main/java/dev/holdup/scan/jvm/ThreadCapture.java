package dev.holdup.scan.jvm;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The threads' stacks at an attach, when they are in waits and holds that no hook has seen begin.
 * They are first taken before any class is rewritten, because that erases the line numbers of
 * running frames.
 */
public final class ThreadCapture {
  /** Of the threads that are parked on one thing, any others borrow the stack of the first. */
  private static final int STACKS_A_BLOCKER = 32;

  /** The most stacks of each sort of thread, apart from those that queue for a lock. */
  private static final int MOST = 512;

  /**
   * One thread.
   *
   * @param own false if the stack is borrowed
   * @param heldInTopFrame for a blocked thread, how many monitors its top frame holds
   */
  public record Captured(
      ThreadState thread,
      Thread.State state,
      @Nullable Object blocker,
      CallStack stack,
      boolean own,
      int heldInTopFrame) {}

  private record Listed(ThreadState thread, Thread.State state, @Nullable Object blocker) {}

  private final ThreadTable threads;
  private final ThreadStacks stacks;
  private final Map<ThreadState, Captured> earlier = new HashMap<>();

  /** The stacks need a ration of their own, or the first findings would be left without any. */
  public ThreadCapture(ThreadTable threads, ThreadStacks stacks) {
    this.threads = threads;
    this.stacks = stacks;
  }

  /** A thread that is where the last call found it keeps the stack that it had then. */
  public List<Captured> take() {
    List<List<Listed>> crowds = crowds();
    Set<Listed> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    Predicate<List<Listed>> atALock = crowd -> isLock(crowd.get(0).blocker);
    Predicate<List<Listed>> blocked = crowd -> crowd.get(0).state == Thread.State.BLOCKED;
    Predicate<List<Listed>> waiting = crowd -> AllThreads.isWaiting(crowd.get(0).state);
    choose(crowds.stream().filter(atALock), STACKS_A_BLOCKER, Integer.MAX_VALUE, wanted);
    choose(crowds.stream().filter(blocked), 1, MOST, wanted);
    choose(crowds.stream().filter(waiting), 1, MOST, wanted);
    choose(crowds.stream().filter(waiting), STACKS_A_BLOCKER, MOST, wanted);
    // Any thread may hold a permit, or run a task, that others wait for.
    choose(
        crowds.stream().sorted(Comparator.comparing(List::size)),
        MOST,
        earlier.isEmpty() ? MOST : 0,
        wanted);
    wanted.removeIf(this::isWhereItWas);
    look(List.copyOf(wanted));

    List<Captured> all = new ArrayList<>();
    for (List<Listed> crowd : crowds) {
      Captured first = isWhereItWas(crowd.get(0)) ? earlier.get(crowd.get(0).thread) : null;
      for (Listed one : crowd) {
        if (isWhereItWas(one)) {
          all.add(earlier.get(one.thread));
        } else if (first != null) {
          all.add(new Captured(one.thread, one.state, one.blocker, first.stack, false, 0));
        }
      }
    }
    return all;
  }

  /** The threads that are parked on each thing, and every other thread alone. Largest first. */
  private List<List<Listed>> crowds() {
    IdentityHashMap<Object, List<Listed>> byBlocker = new IdentityHashMap<>();
    int[] running = {0};
    new AllThreads()
        .forEach(
            thread -> {
              Thread.State state = ThreadInternals.state(thread);
              boolean skipped =
                  ThreadTable.isExempt(thread)
                      || (state == Thread.State.RUNNABLE && running[0]++ >= MOST);
              ThreadState its = skipped ? null : threads.of(thread);
              Object blocker = LockSupport.getBlocker(thread);
              if (its != null) {
                byBlocker
                    .computeIfAbsent(blocker == null ? its : blocker, any -> new ArrayList<>(1))
                    .add(new Listed(its, state, blocker));
              }
            });
    return byBlocker.values().stream()
        .sorted(
            Comparator.comparingInt((List<Listed> crowd) -> -crowd.size())
                .thenComparingLong(crowd -> crowd.get(0).thread.id()))
        .toList();
  }

  private static boolean isLock(@Nullable Object blocker) {
    return blocker instanceof StampedLock
        || (blocker != null && SyncInternals.kindOf(blocker) != null);
  }

  private static void choose(Stream<List<Listed>> crowds, int each, int most, Set<Listed> wanted) {
    wanted.addAll(
        crowds
            .flatMap(crowd -> crowd.stream().limit(each))
            .filter(one -> !wanted.contains(one))
            .limit(most)
            .toList());
  }

  private boolean isWhereItWas(Listed now) {
    Captured before = earlier.get(now.thread);
    return before != null && before.state == now.state && before.blocker == now.blocker;
  }

  private void look(List<Listed> some) {
    for (int from = 0; from < some.size(); from += MOST) {
      List<Listed> batch = some.subList(from, Math.min(some.size(), from + MOST));
      Map<ThreadState, CallStack> taken =
          stacks.unrationed(batch.stream().map(Listed::thread).toList());
      Map<ThreadState, JvmMonitors.Owned> owned =
          stacks.unrationedMonitors(
              batch.stream()
                  .filter(one -> one.state == Thread.State.BLOCKED)
                  .map(Listed::thread)
                  .toList());
      for (Listed one : batch) {
        CallStack stack = taken.get(one.thread);
        int held = owned.getOrDefault(one.thread, JvmMonitors.Owned.NOTHING).inTopFrame();
        if (stack != null) {
          earlier.put(
              one.thread, new Captured(one.thread, one.state, one.blocker, stack, true, held));
        }
      }
    }
  }
}
