package dev.holdup.libraries.adapter;

import static dev.holdup.libraries.Fields.UNSAFE;

import dev.holdup.libraries.Fields;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A field of a library's objects, read by its name. That runs none of the library's code and takes
 * none of its locks, so it works on a pool that is stuck. It keeps no class alive.
 */
public final class Member {

  private static final long ABSENT = -1;
  private static final int MOST_CLASSES = 32;

  /** The field's offset and type in exactly one class. */
  private static final class Layout extends WeakReference<Class<?>> {
    final long offset;
    final Class<?> holds;

    Layout(Class<?> type, @Nullable Field field) {
      super(type);
      offset = field == null ? ABSENT : UNSAFE.objectFieldOffset(field);
      holds = field != null && field.getType().isPrimitive() ? field.getType() : Object.class;
    }
  }

  private final List<String> names;
  private volatile Layout[] layouts = {};

  /** Creates a reader for a field, given each name that it has had in the library's versions. */
  public Member(String... names) {
    this.names = List.of(names);
  }

  public boolean isIn(Object owner) {
    return layout(owner).offset != ABSENT;
  }

  public @Nullable Object orNull(Object owner) {
    Layout layout = layout(owner);
    if (layout.offset == ABSENT || layout.holds != Object.class) {
      throw unknown(owner);
    }
    return UNSAFE.getReferenceVolatile(owner, layout.offset);
  }

  /** The field's value, or null if the object has no reference field of this name. */
  public @Nullable Object ifPresent(Object owner) {
    return isIn(owner) && layout(owner).holds == Object.class ? orNull(owner) : null;
  }

  public Object of(Object owner) {
    return as(Object.class, owner);
  }

  public <T> T as(Class<T> type, Object owner) {
    Object value = orNull(owner);
    if (value == null) {
      throw new UnknownShape(owner, "value in its field " + names.get(0), false);
    } else if (!type.isInstance(value)) {
      throw unknown(owner);
    }
    return type.cast(value);
  }

  /** Whether an object of any class has a plain or an atomic number in the field. */
  public boolean isNumberIn(Object owner) {
    Layout layout = layout(owner);
    Object value = ifPresent(owner);
    return layout.holds == int.class
        || layout.holds == long.class
        || value instanceof AtomicInteger
        || value instanceof AtomicLong;
  }

  /** A number, plain or atomic; a flag as one or zero; or the size of a collection. */
  public long number(Object owner) {
    Layout layout = layout(owner);
    if (layout.holds == int.class) {
      return UNSAFE.getIntVolatile(owner, layout.offset);
    } else if (layout.holds == long.class) {
      return UNSAFE.getLongVolatile(owner, layout.offset);
    } else if (layout.holds == boolean.class) {
      return UNSAFE.getBooleanVolatile(owner, layout.offset) ? 1 : 0;
    }
    Object value = of(owner);
    if (value instanceof AtomicBoolean flag) {
      return flag.get() ? 1 : 0;
    } else if (value instanceof AtomicInteger number) {
      return number.get();
    } else if (value instanceof AtomicLong number) {
      return number.get();
    } else if (value instanceof Collection<?> items) {
      return items.size();
    }
    return as(Map.class, owner).size();
  }

  /**
   * Calls a boolean getter, for a flag that has no field. On the watchdog, the getter must take no
   * lock, and no application may be able to override it.
   */
  public static boolean ask(Object owner, String getter) {
    try {
      Method method = owner.getClass().getMethod(getter);
      method.trySetAccessible();
      return Boolean.TRUE.equals(method.invoke(owner));
    } catch (ReflectiveOperationException e) {
      throw new UnknownShape(owner, "method " + getter, e instanceof NoSuchMethodException);
    }
  }

  private UnknownShape unknown(Object owner) {
    return new UnknownShape(owner, "field " + names.get(0) + " of the usual type", true);
  }

  private Layout layout(Object owner) {
    Class<?> type = owner.getClass();
    for (Layout layout : layouts) {
      if (layout.refersTo(type)) {
        return layout;
      }
    }
    return learn(type);
  }

  private Layout learn(Class<?> type) {
    Layout fresh = new Layout(type, find(type));
    List<Layout> kept = new ArrayList<>(List.of(fresh));
    for (Layout layout : layouts) {
      if (!layout.refersTo(null) && kept.size() < MOST_CLASSES) {
        kept.add(layout);
      }
    }
    layouts = kept.toArray(new Layout[0]);
    return fresh;
  }

  /**
   * Finds the field, in superclasses first, since the application's subclass may reuse the name.
   */
  private @Nullable Field find(@Nullable Class<?> type) {
    Field inherited = type == null ? null : find(type.getSuperclass());
    if (type == null || inherited != null) {
      return inherited;
    }
    for (Field field : Fields.declared(type)) {
      if (names.contains(field.getName()) && !Modifier.isStatic(field.getModifiers())) {
        return field;
      }
    }
    return null;
  }
}
