package dev.holdup.audit;

import dev.holdup.hooks.Hooks;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.jdk.WeakTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Room;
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
  /** A task that has been submitted. One that several tests share is nobody's. */
  private static final class Task extends WeakTable.Entry<Object, Task> {
    volatile @Nullable Link link;
    volatile boolean shared;
    volatile boolean begun;

    Task(Object task) {
      super(task);
    }
  }

  private final WeakTable<Thread, Strand> strands = new WeakTable<>(new Room(Budget.TEST_LINKS));
  private final WeakTable<Object, Task> tasks = new WeakTable<>(new Room(Budget.TEST_LINKS));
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
    Link link = followed(thread);
    return link == null || link.test().isJudged() ? null : link;
  }

  /** The same until its test is closed, since its last verdict asks what work is left. */
  private @Nullable Link followed(Thread thread) {
    Strand strand = peek(thread);
    Link link = strand == null ? null : strand.link;
    return link == null || link.test().isClosed() ? null : link;
  }

  /** The current thread's; failing that, the link of the only test that runs. */
  @Nullable Link any() {
    Link given = given(Thread.currentThread());
    List<TestRun> tests = running;
    return given != null || tests.size() != 1 ? given : tests.get(0).meanwhile;
  }

  void handOver(Object work) {
    Link from = followed(Thread.currentThread());
    if (from != null && (strands.isFull() || tasks.isFull())) {
      health.add(Health.Count.UNTRACKED_THREADS, 1);
      from = null;
    }
    if (work instanceof Thread thread && !thread.isAlive() && from != null) {
      of(thread).link = onward(from, Link.Basis.STARTED, thread);
    } else {
      submit(work, from);
    }
  }

  /**
   * The same object may be submitted again before it has run, as a lambda that captures nothing is.
   */
  @SuppressWarnings("ReferenceEquality") // Tests are identities.
  private void submit(Object work, @Nullable Link from) {
    Task task = from == null ? tasks.find(work) : tasks.add(new Task(work));
    if (task == null) {
      return;
    }
    task.begun = false;
    Link earlier = task.link;
    task.shared =
        earlier != null
            && !earlier.test().isJudged()
            && (task.shared || from == null || from.test() != earlier.test());
    if (from != null) {
      task.link = onward(from, from.basis(), from.via());
    }
  }

  private static Link onward(Link from, Link.Basis basis, @Nullable Thread via) {
    Throwable origin =
        from.origin() == null && from.test().affordsStack(Sites.NONE)
            ? new Throwable()
            : from.origin();
    return new Link(from.test(), basis, via, origin, System.nanoTime(), from.isInExtension());
  }

  @Nullable Link ofTask(Object work) {
    Task task = tasks.find(work);
    return task == null || task.shared ? null : task.link;
  }

  /** The current thread begins the task, or with null has none. */
  @Nullable Link beginning(@Nullable Object work) {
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
