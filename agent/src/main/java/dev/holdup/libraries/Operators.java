package dev.holdup.libraries;

import static dev.holdup.libraries.Fields.UNSAFE;

import java.lang.reflect.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the objects that Reactor's pipelines are made of. A publisher refers to its source, and a
 * subscriber to the next one downstream. Both refer to the functions that the operator was given.
 * There are hundreds of such classes, and they agree on the names of these fields.
 */
public final class Operators {
  private static final long ABSENT = -1;
  private static final String SUBSCRIPTION = "org.reactivestreams.Subscription";

  // Where each field's offset is in a layout. The functions take up the rest.
  private static final int DOWNSTREAM = 0;
  private static final int PARENT = 1;
  private static final int SOURCE = 2;
  private static final int FUNCTIONS = 3;

  /** Plain arrays, so that a library's class keeps nothing of the agent alive. */
  private static final ClassValue<long[]> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected long[] computeValue(Class<?> type) {
          return layout(type);
        }
      };

  private static final ClassValue<Boolean> CLOSURES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.isSynthetic() && !Fields.references(type).isEmpty();
        }
      };

  private Operators() {}

  private static long[] layout(Class<?> type) {
    long[] layout = {ABSENT, ABSENT, ABSENT};
    for (Field field : Fields.references(type)) {
      int index =
          switch (field.getName()) {
            case "actual", "sink" -> DOWNSTREAM;
            // A field of this type leads upstream, whatever its name.
            case "parent", "main" ->
                field.getType().getName().equals(SUBSCRIPTION) ? layout.length : PARENT;
            case "source", "resourceSupplier" -> SOURCE;
            default -> layout.length;
          };
      if (index >= FUNCTIONS && field.getType().getName().startsWith("java.util.function.")) {
        layout = Arrays.copyOf(layout, index + 1);
      } else if (index >= FUNCTIONS) {
        continue;
      }
      layout[index] = UNSAFE.objectFieldOffset(field);
    }
    return layout;
  }

  private static @Nullable Object read(Object owner, int index) {
    long offset = LAYOUTS.get(owner.getClass())[index];
    return offset == ABSENT ? null : UNSAFE.getReference(owner, offset);
  }

  /** The subscriber that this one works for. An inner one works for its operator's main one. */
  public static @Nullable Object downstream(Object subscriber) {
    Object parent = read(subscriber, PARENT);
    return parent != null && read(parent, DOWNSTREAM) != null
        ? parent
        : read(subscriber, DOWNSTREAM);
  }

  public static @Nullable Object source(Object publisher) {
    return read(publisher, SOURCE);
  }

  /** How many functions a publisher or a subscriber has fields for. */
  public static int functions(Object operator) {
    return LAYOUTS.get(operator.getClass()).length - FUNCTIONS;
  }

  public static @Nullable Object function(Object operator, int index) {
    return read(operator, FUNCTIONS + index);
  }

  /** Whether this is a lambda that captures something, and so is a new object each time. */
  public static boolean isClosure(Object function) {
    return CLOSURES.get(function.getClass());
  }
}
