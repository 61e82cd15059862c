package dev.holdup.scan.follow;

import static dev.holdup.libraries.Fields.UNSAFE;

import dev.holdup.libraries.Fields;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.jdk.Futures;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/**
 * Finds the threads that a callback is likely to wake: those that wait for a future or a latch that
 * it has captured. One serves one pass.
 */
final class Callbacks {
  private static final int DEEPEST_WRAPPER = 3;

  private final Futures futures;
  private final Member sync = new Member("sync");
  private final Map<Class<?>, List<Field>> fields = new HashMap<>();

  Callbacks(Futures futures) {
    this.futures = futures;
  }

  void waitersOf(Object callback, Futures.BlockerVisitor visitor) {
    waitersOf(callback, DEEPEST_WRAPPER, visitor);
  }

  /** Of other objects it enters only callbacks: the futures of a service are not this call's. */
  private void waitersOf(Object callback, int depth, Futures.BlockerVisitor visitor) {
    for (Field field : fields.computeIfAbsent(callback.getClass(), Fields::references)) {
      Object value = UNSAFE.getReference(callback, UNSAFE.objectFieldOffset(field));
      if (value instanceof CompletableFuture) {
        futures.ofFuture(value, visitor);
      } else if (value instanceof CountDownLatch) {
        visitor.blocker(sync.of(value), true);
      } else if (value != null && depth > 0 && isCallback(field.getType())) {
        waitersOf(value, depth - 1, visitor);
      }
    }
  }

  private static boolean isCallback(Class<?> type) {
    return type.isInterface()
        && Stream.of("Callback", "Listener", "Handler", "Consumer", "Runnable")
            .anyMatch(type.getName()::endsWith);
  }
}
