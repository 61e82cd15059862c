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
  /** A task that has been submitted. One that several tests share is nobody's. */
  private static final class Task extends WeakTable.Entry<Object, Task> {
    volatile @Nullable TestLink link;
    volatile boolean shared;
    volatile boolean begun;

    Task(Object task) {
      super(task);
    }
  }

  private final WeakTable<Thread, TestThread> strands =
      new WeakTable<>(new Room(Budget.TEST_LINKS));
  private final WeakTable<Object, Task> tasks = new WeakTable<>(new Room(Budget.TEST_LINKS));
  private final Health health;
  private volatile List<TestRun> running = List.of();

  TestLinks(Health health) {
    this.health = health;
  }

  /** On the test's thread. */
  synchronized void begin(TestRun test) {
    running = Stream.concat(running.stream(), Stream.of(test)).toList();
    current().enter(test.own);
  }

  /** On the same thread, once the test has been judged. */
  synchronized void end(TestRun test) {
    running = running.stream().filter(one -> !one.equals(test)).toList();
    current().leave();
  }

  boolean isOneRunning() {
    return running.size() == 1;
  }

  @Nullable TestThread peek(Thread thread) {
    return strands.byKey(Hooks.id(thread));
  }

  TestThread current() {
    return of(Thread.currentThread());
  }

  private TestThread of(Thread thread) {
    TestThread known = peek(thread);
    return known != null ? known : strands.add(new TestThread(thread));
  }

  /** The link that the thread was given, unless its test has been judged. */
  @Nullable TestLink given(Thread thread) {
    TestLink link = followed(thread);
    return link == null || link.test().isJudged() ? null : link;
  }

  /** The same until its test is closed, since its last verdict asks what work is left. */
  private @Nullable TestLink followed(Thread thread) {
    TestThread strand = peek(thread);
    TestLink link = strand == null ? null : strand.link;
    return link == null || link.test().isClosed() ? null : link;
  }

  /** The current thread's; failing that, the link of the only test that runs. */
  @Nullable TestLink any() {
    TestLink given = given(Thread.currentThread());
    List<TestRun> tests = running;
    return given != null || tests.size() != 1 ? given : tests.get(0).meanwhile;
  }

  void handOver(Object work) {
    TestLink from = followed(Thread.currentThread());
    if (from != null && (strands.isFull() || tasks.isFull())) {
      health.add(Health.Count.UNTRACKED_THREADS, 1);
      from = null;
    }
    if (work instanceof Thread thread && !thread.isAlive() && from != null) {
      of(thread).link = onward(from, TestLink.Basis.STARTED, thread);
    } else {
      submit(work, from);
    }
  }

  /**
   * The same object may be submitted again before it has run, as a lambda that captures nothing is.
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
      task.link = onward(from, from.basis(), from.via());
    }
  }

  private static TestLink onward(TestLink from, TestLink.Basis basis, @Nullable Thread via) {
    Throwable origin =
        from.origin() == null && from.test().affordsStack(Sites.NONE)
            ? new Throwable()
            : from.origin();
    return new TestLink(from.test(), basis, via, origin, System.nanoTime(), from.isInExtension());
  }

  @Nullable TestLink ofTask(Object work) {
    Task task = tasks.find(work);
    return task == null || task.shared ? null : task.link;
  }

  /** The current thread begins the task, or with null has none. */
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

  List<TestThread> strands() {
    List<TestThread> all = new ArrayList<>();
    strands.forEach(all::add);
    return all;
  }

  /** The watchdog's turn: forgets what no test can be asked about any more. */
  void review() {
    tasks.removeIf(
        task -> {
          TestLink link = task.link;
          return task.refersTo(null) || (link != null && link.test().isClosed());
        });
    strands.removeIf(
        strand -> {
          Thread thread = strand.get();
          return !strand.prune()
              && (thread == null || ThreadInternals.state(thread) == Thread.State.TERMINATED);
        });
  }
}
