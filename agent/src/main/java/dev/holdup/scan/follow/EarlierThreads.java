package dev.holdup.scan.follow;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.jdk.AsyncTasks;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.ThreadState;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the threads were doing at an attach. No hook has seen the permits that they had taken or the
 * tasks that they had begun, so their stacks are all that there is to go by.
 */
final class EarlierThreads {
  private static final int MOST = 512;

  /** For so long a thread that has been seen to be where it was is taken to stay there. */
  private static final long TRUSTED = 5 * Clock.SECONDS;

  private final AsyncTasks asyncTasks;
  private final StackCache stacks;

  /** Only those that were in the application's code, and have not been seen to move on. */
  private final Map<ThreadState, CallStack> atAttach = new LinkedHashMap<>();

  EarlierThreads(AsyncTasks asyncTasks, StackCache stacks) {
    this.asyncTasks = asyncTasks;
    this.stacks = stacks;
  }

  void discover(List<Captured> threads) {
    threads.stream()
        .filter(one -> one.own() && one.stack().jdkFrames() < one.stack().frames().length)
        .limit(MOST)
        .forEach(one -> atAttach.put(one.thread(), one.stack()));
  }

  boolean had(ThreadState thread) {
    return atAttach.containsKey(thread);
  }

  /** The threads that are further on in the method in which others now ask for a permit. */
  List<ThreadState> likelyHolders(Resource lock, long now) {
    List<AcquirePath> asking =
        lock.waiters().stream()
            .flatMap(waiter -> Stream.ofNullable(AcquirePath.of(waiter)))
            .distinct()
            .toList();
    Set<ThreadState> waiters =
        lock.waiters().stream().map(Waiter::thread).collect(Collectors.toSet());
    return still(
        thread -> !waiters.contains(thread),
        stack -> asking.stream().anyMatch(call -> call.isBehind(stack)),
        now);
  }

  /** The threads that run an asynchronous task whose code is in a class on the waiter's stack. */
  List<ThreadState> likelyRunners(ThreadState waiter, long now) {
    Set<String> classes =
        Stream.ofNullable(atAttach.get(waiter))
            .flatMap(stack -> Arrays.stream(stack.frames()))
            .map(CallStack::outermostClass)
            .collect(Collectors.toSet());
    return still(
        thread -> !thread.equals(waiter) && isUnhooked(thread),
        stack -> taskClass(stack).filter(classes::contains).isPresent(),
        now);
  }

  /** The threads that have been under such a frame since the attach. */
  List<ThreadState> likelyUnder(Predicate<StackTraceElement> frame, long now) {
    return still(any -> true, stack -> Arrays.stream(stack.frames()).anyMatch(frame), now);
  }

  private boolean isUnhooked(ThreadState state) {
    Thread thread = state.get();
    return thread != null && asyncTasks.of(thread) == null;
  }

  private static Optional<String> taskClass(CallStack stack) {
    String last = null;
    for (StackTraceElement frame : stack.frames()) {
      if (AsyncTasks.runsIn(frame)) {
        return Optional.ofNullable(last);
      }
      last = JdkCode.isClass(frame.getClassName()) ? last : CallStack.outermostClass(frame);
    }
    return Optional.empty();
  }

  /** Those whose stack fitted at the attach, and has not been seen to stop fitting. */
  private List<ThreadState> still(Predicate<ThreadState> may, Predicate<CallStack> fits, long now) {
    atAttach.keySet().removeIf(ThreadState::hasEnded);
    List<StackCache.Wanted> fitted =
        atAttach.entrySet().stream()
            .filter(one -> may.test(one.getKey()) && fits.test(one.getValue()))
            .map(one -> new StackCache.Wanted(one.getKey(), now - TRUSTED))
            .toList();
    stacks.take(fitted.stream(), Need.STALL);
    for (StackCache.Wanted one : fitted) {
      CallStack current = stacks.of(one);
      if (current != null && !fits.test(current)) {
        atAttach.remove(one.thread());
      }
    }
    return fitted.stream().map(StackCache.Wanted::thread).filter(this::had).toList();
  }
}
