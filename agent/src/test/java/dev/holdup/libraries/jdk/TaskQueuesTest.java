package dev.holdup.libraries.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The queues here are only fields: they have no method that could be called. */
@SuppressWarnings({"UnnecessaryLambda", "ArrayRecordComponent", "JdkObsolete"})
class TaskQueuesTest {
  private static final Runnable TASK = () -> {};
  private static final Runnable LISTENER = () -> {};
  private static final List<Runnable> THREE = List.of(TASK, TASK, TASK);

  private final TaskQueues queues = new TaskQueues();

  record Wrapper(Object tasks, Runnable whenFull) {}

  record WithExtras(Object tasks, List<Runnable> listeners, Set<Runnable> running, int size) {}

  record Stamped(Runnable task, long since) {}

  record Node(Object item, Node next) {}

  record Linked(Node head, AtomicInteger count) {}

  record Ring(Runnable[] slots, int count) {}

  record PoolOwner(List<Runnable> others) implements Executor {
    @Override
    public void execute(Runnable task) {}
  }

  static Stream<Object> queuesOfThree() {
    PriorityQueue<Stamped> byAge = new PriorityQueue<>(Comparator.comparingLong(Stamped::since));
    THREE.forEach(task -> byAge.add(new Stamped(task, 1)));
    return Stream.of(
        wrap(new ArrayDeque<>(THREE)),
        wrap(new LinkedList<>(THREE)),
        wrap(new ArrayList<>(THREE)),
        wrap(new LinkedBlockingQueue<>(THREE)),
        wrap(new ConcurrentLinkedQueue<>(THREE)),
        wrap(new LinkedHashSet<Runnable>(List.of(TASK, LISTENER, new Thread(TASK)))),
        wrap(byAge),
        wrap(new ConcurrentSkipListMap<>(Map.of(1, TASK, 2, TASK, 3, TASK))),
        wrap(
            Map.of(
                "a", new ArrayDeque<>(List.of(TASK)), "b", new ArrayDeque<>(List.of(TASK, TASK)))),
        withExtras(new ArrayDeque<>(THREE)),
        new LinkedTransferQueue<>(THREE),
        new LinkedTransferQueue<>(THREE) {},
        new Linked(new Node(TASK, new Node(TASK, new Node(TASK, null))), new AtomicInteger(3)),
        new Ring(new Runnable[] {TASK, TASK, TASK, TASK, null}, 3));
  }

  private static Object wrap(Object tasks) {
    return new Wrapper(tasks, LISTENER);
  }

  /** Its {@code size} is its capacity. */
  private static Object withExtras(Collection<Runnable> tasks) {
    return new WithExtras(tasks, new ArrayList<>(List.of(LISTENER)), new HashSet<>(THREE), 100);
  }

  @ParameterizedTest
  @MethodSource("queuesOfThree")
  void countsTheTasksOfAnyQueue(Object queue) {
    assertThat(queues.due(queue, 0)).isEqualTo(3);
  }

  @Test
  void otherRunnablesAreNoTasks() {
    assertThat(queues.due(withExtras(new ArrayDeque<>()), 0)).isZero();
    assertThat(queues.due(wrap(new ArrayList<>()), 0)).isZero();
    assertThat(queues.due(wrap(List.of(new PoolOwner(THREE), Thread.currentThread())), 0)).isZero();
  }

  @Test
  void aQueueTooLongToSearchIsMeasuredByItsOwnCount() {
    assertThat(queues.due(wrap(new LinkedBlockingQueue<>(Collections.nCopies(50_000, TASK))), 0))
        .isEqualTo(50_000);
  }
}
