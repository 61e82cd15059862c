package dev.holdup.audit;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.hooks.Hooks;
import dev.holdup.state.site.Sites;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each test's work to the threads that it starts and the tasks that it submits. Nothing
 * here takes a lock in a hook, since the scheduler of virtual threads submits tasks too.
 */
final class TestLinks {
  /** A task that has been submitted. If several tests submit it, it belongs to none. */
  private static final class Task extends WeakTable.Entry<Object, Task> {
    volatile @Nullable TestLink link;
    volatile boolean shared;
    volatile boolean begun;

    Task(Object task) {
      super(task);
    }
  }

  private final WeakTable<Thread, TestThread> testThreads =
      new WeakTable<>(new Room(Budget.TEST_LINKS));
  private final WeakTable<Object, Task> tasks = new WeakTable<>(new Room(Budget.TEST_LINKS));
  private final Health health;
  private volatile List<TestRun> running = List.of();

  TestLinks(Health health) {
    this.health = health;
  }

  /** Links the current thread to a test that is starting. */
  synchronized void begin(TestRun test) {
    running = Stream.concat(running.stream(), Stream.of(test)).toList();
    current().enter(test.own);
  }

  /** Unlinks the thread that called {@link #begin}, once the test has been judged. */
  synchronized void end(TestRun test) {
    running = running.stream().filter(one -> !one.equals(test)).toList();
    current().leave();
  }

  /** The test that a thread works for: the one that started it, or else the only one running. */
  @Nullable TestRun testOf(@Nullable Thread thread) {
    TestLink given = thread == null ? null : given(thread);
    List<TestRun> tests = running;
    return given != null ? given.test() : tests.size() == 1 ? tests.get(0) : null;
  }

  boolean isOneRunning() {
    return running.size() == 1;
  }

  @Nullable TestThread peek(Thread thread) {
    return testThreads.byKey(Hooks.id(thread));
  }

  TestThread current() {
    return of(Thread.currentThread());
  }

  private TestThread of(Thread thread) {
    TestThread known = peek(thread);
    return known != null ? known : testThreads.add(new TestThread(thread));
  }

  /** The link that the thread was given, unless its test has been judged. */
  @Nullable TestLink given(Thread thread) {
    TestLink link = linkUntilClosed(thread);
    return link == null || link.test().isJudged() ? null : link;
  }

  /** The thread's link until its test is closed: the last verdict needs the unfinished work. */
  private @Nullable TestLink linkUntilClosed(Thread thread) {
    TestThread testThread = peek(thread);
    TestLink link = testThread == null ? null : testThread.link;
    return link == null || link.test().isClosed() ? null : link;
  }

  /** The current thread's link, or else that of the only running test. */
  @Nullable TestLink currentLink() {
    TestLink given = given(Thread.currentThread());
    List<TestRun> tests = running;
    return given != null || tests.size() != 1 ? given : tests.get(0).unlinked;
  }

  void handOver(Object work) {
    TestLink from = linkUntilClosed(Thread.currentThread());
    if (from != null && (testThreads.isFull() || tasks.isFull())) {
      health.add(Health.Count.UNTRACKED_THREADS, 1);
      from = null;
    }
    if (work instanceof Thread thread && !thread.isAlive() && from != null) {
      of(thread).link = childLink(from, TestLink.Relation.STARTED, thread);
    } else {
      submit(work, from);
    }
  }

  /**
   * Links a task to the submitting test. The same object may be submitted again before it has run,
   * as a lambda that captures nothing is.
   */
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  private void submit(Object work, @Nullable TestLink from) {
    Task task = from == null ? tasks.find(work) : tasks.add(new Task(work));
    if (task == null) {
      return;
    }
    task.begun = false;
    TestLink earlier = task.link;
    task.shared =
        earlier != null
            && !earlier.test().isJudged()
            && (task.shared || from == null || from.test() != earlier.test());
    if (from != null) {
      task.link = childLink(from, from.relation(), from.via());
    }
  }

  private static TestLink childLink(
      TestLink from, TestLink.Relation relation, @Nullable Thread via) {
    Throwable origin =
        from.origin() == null && from.test().mayTakeStack(Sites.NONE)
            ? new Throwable()
            : from.origin();
    return new TestLink(
        from.test(), relation, via, origin, System.nanoTime(), from.isInExtension());
  }

  @Nullable TestLink ofTask(Object work) {
    Task task = tasks.find(work);
    return task == null || task.shared ? null : task.link;
  }

  /**
   * Marks a task as begun, and returns its link.
   *
   * @param work null if the current thread has no task
   */
  @Nullable TestLink beginning(@Nullable Object work) {
    Task task = work == null ? null : tasks.find(work);
    if (task == null) {
      return null;
    }
    task.begun = true;
    return task.shared ? null : task.link;
  }

  List<Object> notBegun() {
    List<Object> all = new ArrayList<>();
    tasks.forEach(
        task -> {
          Object work = task.get();
          if (work != null && !task.begun) {
            all.add(work);
          }
        });
    return all;
  }

  List<TestThread> testThreads() {
    return testThreads.list();
  }

  /** Drops the tasks and threads that no verdict needs any more. The watchdog calls it. */
  void review() {
    tasks.removeIf(
        task -> {
          TestLink link = task.link;
          return task.refersTo(null) || (link != null && link.test().isClosed());
        });
    testThreads.removeIf(
        testThread -> {
          Thread thread = testThread.get();
          return !testThread.prune()
              && (thread == null || ThreadInternals.state(thread) == Thread.State.TERMINATED);
        });
  }
}
