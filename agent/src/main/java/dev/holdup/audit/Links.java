package dev.holdup.audit;

import dev.holdup.hooks.Hooks;
import dev.holdup.jdk.WeakTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.site.Sites;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each test's work to the threads that it starts and the tasks that it submits. Nothing
 * here takes a lock in a hook, since the scheduler of virtual threads submits tasks too.
 */
final class Links {
  private static final int MOST = Budget.TEST_LINKS.entries();

  /** A task that has been submitted. One that several tests share is nobody's. */
  private static final class Task extends WeakTable.Entry<Object, Task> {
    volatile @Nullable Link link;
    volatile boolean shared;

    Task(Object task) {
      super(task, System.identityHashCode(task));
    }
  }

  private final WeakTable<Thread, Strand> strands = new WeakTable<>(MOST);
  private final WeakTable<Object, Task> tasks = new WeakTable<>(MOST);
  private final Health health;
  private volatile List<TestRun> running = List.of();

  Links(Health health) {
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

  @Nullable Strand peek(Thread thread) {
    return strands.byKey(Hooks.id(thread));
  }

  Strand current() {
    return of(Thread.currentThread());
  }

  private Strand of(Thread thread) {
    Strand known = peek(thread);
    return known != null ? known : strands.add(new Strand(thread));
  }

  /** The link that the thread was given, unless its test has been judged. */
  @Nullable Link given(Thread thread) {
    Strand strand = peek(thread);
    Link link = strand == null ? null : strand.link;
    return link == null || link.test().isJudged() ? null : link;
  }

  /** The current thread's; failing that, the link of the only test that runs. */
  @Nullable Link any() {
    Link given = given(Thread.currentThread());
    List<TestRun> tests = running;
    return given != null || tests.size() != 1 ? given : tests.get(0).meanwhile;
  }

  void handOver(Object work) {
    Link from = given(Thread.currentThread());
    if (from != null && (strands.isFull() || tasks.isFull())) {
      health.add(Health.Count.UNTRACKED_THREADS, 1);
      from = null;
    }
    if (work instanceof Thread thread && !thread.isAlive() && from != null) {
      of(thread).link =
          new Link(from.test(), Link.Basis.STARTED, thread, origin(from), System.nanoTime());
    } else {
      submit(work, from);
    }
  }

  /**
   * The same object may be submitted again before it has run, as a lambda that captures nothing is.
   */
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  private void submit(Object work, @Nullable Link from) {
    Task task = from == null ? tasks.byIdentity(work) : tasks.add(new Task(work));
    if (task == null) {
      return;
    }
    Link earlier = task.link;
    task.shared =
        earlier != null
            && !earlier.test().isJudged()
            && (task.shared || from == null || from.test() != earlier.test());
    if (from != null) {
      task.link = new Link(from.test(), from.basis(), from.via(), origin(from), System.nanoTime());
    }
  }

  private static @Nullable Throwable origin(Link from) {
    return from.origin() == null && from.test().affordsStack(Sites.NONE)
        ? new Throwable()
        : from.origin();
  }

  @Nullable Link ofTask(@Nullable Object work) {
    Task task = work == null ? null : tasks.byIdentity(work);
    return task == null || task.shared ? null : task.link;
  }

  List<Strand> strands() {
    List<Strand> all = new ArrayList<>();
    strands.forEach(all::add);
    return all;
  }

  /** The watchdog's turn: forgets what no test can be asked about any more. */
  void review() {
    tasks.removeIf(
        task -> {
          Link link = task.link;
          return task.refersTo(null) || (link != null && link.test().isJudged());
        });
    strands.removeIf(
        strand -> {
          Thread thread = strand.get();
          return !strand.prune()
              && (thread == null || thread.getState() == Thread.State.TERMINATED);
        });
  }
}
