package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.Fields.UNSAFE;

import dev.holdup.libraries.Fields;
import dev.holdup.libraries.JdkCode;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tasks in a queue of any class by following its fields, because its methods may be the
 * application's and may block. It goes through collections, arrays, linked nodes and the entries
 * that wrap a task, and not on to the rest of the application. For the watchdog alone.
 *
 * <p>A queue may refer to other runnables than its tasks, such as listeners. So a runnable counts
 * only inside a collection, an array or a node; and if the queue is built on queues of the JDK's,
 * only inside those.
 */
final class QueueSearch {

  private static final Set<String> COLLECTIONS =
      Set.of("java.util", "java.util.concurrent", "java.util.concurrent.atomic");
  private static final int MOST_OBJECTS = 20_000;

  /**
   * What a search has found.
   *
   * @param whole false if the queue was too long to go through
   * @param collections the collections that the queue is made of, itself included
   */
  record QueueContents(List<Object> tasks, boolean whole, List<Object> collections) {}

  /** What holds an object, from the weakest sign that it is queued to the strongest. */
  private enum Within {
    FIELD,
    COLLECTION,
    JDK_QUEUE
  }

  private record Reached(Object object, Within within) {}

  /**
   * A class as the search sees it.
   *
   * @param kind what kind of container its instances are
   * @param part whether it can be a part of any queue
   * @param holdsTask whether it has a field for a task
   */
  private record ClassLayout(List<Long> offsets, Within kind, boolean part, boolean holdsTask) {}

  private final Map<Class<?>, ClassLayout> layouts = new WeakHashMap<>();

  QueueContents in(Object queue) {
    return new Traversal(queue).run();
  }

  /** The objects that the owner's fields refer to. */
  List<Object> fieldsOf(Object owner) {
    List<Object> values = new ArrayList<>();
    for (long offset : layout(owner.getClass()).offsets) {
      Object value = UNSAFE.getReference(owner, offset);
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  private ClassLayout layout(Class<?> type) {
    return layouts.computeIfAbsent(type, QueueSearch::examine);
  }

  private static ClassLayout examine(Class<?> type) {
    boolean jdk = JdkCode.isLoader(type.getClassLoader());
    boolean collection =
        Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    boolean node = false;
    boolean holdsTask = false;
    List<Long> offsets = new ArrayList<>();
    for (Field field : Fields.references(type)) {
      // An enclosing object is no part of what it encloses.
      if (!field.getName().startsWith("this$")) {
        offsets.add(UNSAFE.objectFieldOffset(field));
        node |= field.getType() == field.getDeclaringClass();
        holdsTask |=
            field.getType() == Object.class
                || field.getType() == Object[].class
                || Runnable.class.isAssignableFrom(field.getType());
      }
    }
    Within kind = type.isArray() || collection || node ? Within.COLLECTION : Within.FIELD;
    boolean part =
        jdk
            ? COLLECTIONS.contains(type.getPackageName()) && (collection || node || holdsTask)
            : collection || (node && holdsTask) || InvocationHandler.class.isAssignableFrom(type);
    return new ClassLayout(
        offsets,
        jdk && Queue.class.isAssignableFrom(type) ? Within.JDK_QUEUE : kind,
        type.isArray() || part,
        !jdk && holdsTask);
  }

  private final class Traversal {
    private final Object queue;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Reached> next = new ArrayDeque<>();
    private final List<Reached> runnables = new ArrayList<>();
    private final List<Object> collections = new ArrayList<>();
    private Within wanted = Within.COLLECTION;

    Traversal(Object queue) {
      this.queue = queue;
    }

    QueueContents run() {
      seen.add(queue);
      collections.add(queue);
      fieldsOf(queue).forEach(value -> visit(value, Within.FIELD));
      while (!next.isEmpty() && !isFull()) {
        Reached reached = next.remove();
        if (reached.object instanceof Object[] elements) {
          for (int i = 0; i < elements.length && !isFull(); i++) {
            visit(elements[i], reached.within);
          }
        } else {
          fieldsOf(reached.object).forEach(value -> visit(value, reached.within));
        }
      }
      return new QueueContents(
          runnables.stream().filter(one -> one.within == wanted).map(Reached::object).toList(),
          !isFull(),
          collections);
    }

    private boolean isFull() {
      return seen.size() + runnables.size() >= MOST_OBJECTS;
    }

    private void visit(@Nullable Object object, Within within) {
      // Only a task's own code can say whether it is due in a DelayQueue.
      if (object == null
          || object instanceof Executor
          || object instanceof DelayQueue
          || (object instanceof Thread thread && thread.isAlive())) {
        return;
      }
      if (object instanceof Runnable) {
        runnables.add(new Reached(object, within));
        return;
      }
      ClassLayout layout = layout(object.getClass());
      boolean entry = layout.holdsTask && within != Within.FIELD;
      if ((layout.part || entry || isNested(object)) && seen.add(object)) {
        next.add(new Reached(object, layout.kind.compareTo(within) > 0 ? layout.kind : within));
        wanted = layout.kind == Within.JDK_QUEUE ? Within.JDK_QUEUE : wanted;
        if (object instanceof Collection) {
          collections.add(object);
        }
      }
    }

    /** Whether its class is declared inside the queue's, as that of a lane or a segment is. */
    private boolean isNested(Object object) {
      return object.getClass().getName().startsWith(queue.getClass().getName() + '$');
    }
  }
}
