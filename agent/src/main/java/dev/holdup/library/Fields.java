package dev.holdup.library;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Lists the fields of other people's classes, also where some cannot be listed. */
public final class Fields {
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
