package dev.holdup.libraries;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/** Lists the fields of library and application classes, without failing on missing types. */
public final class Fields {
  /** Kept here because adapters are created before the agent has access to {@code Unsafe}. */
  public static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private Fields() {}

  /** The fields that the class itself declares. None, if the type of one is missing. */
  public static List<Field> declared(Class<?> type) {
    try {
      return List.of(type.getDeclaredFields());
    } catch (LinkageError | RuntimeException e) {
      return List.of();
    }
  }

  /** The fields in which its instances refer to other objects, inherited ones too. */
  public static List<Field> references(Class<?> type) {
    List<Field> references = new ArrayList<>();
    for (Class<?> at = type; at != null; at = at.getSuperclass()) {
      for (Field field : declared(at)) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          references.add(field);
        }
      }
    }
    return references;
  }
}
