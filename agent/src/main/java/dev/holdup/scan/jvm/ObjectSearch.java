package dev.holdup.scan.jvm;

import dev.holdup.libraries.Application;
import dev.holdup.libraries.Fields;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the application's objects, nearest first, without stopping it or running its code.
 * It is after the few objects that an application is built from, so it skips most of its data.
 */
public final class ObjectSearch {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int MOST_ELEMENTS = 4096;
  private static final int MOST_OF_A_CLASS = 1000;

  /** The deepest that a pool keeps what its waiters park on: in a keyed pool's map. */
  private static final int DEEPEST_PART = 7;

  private static final int MOST_PARTS = 20_000;

  /** How good a name is. A field replaces any that is no better than its own. */
  private enum NameRank {
    /** That of a collection, or a field of code that keeps things for others. */
    KEEPER,
    LIBRARY,
    /** A bean's name, or one of the application's fields. */
    CHOSEN
  }

  /** An object, and the field or the bean that a user would know it by. */
  private record Path(Object object, String field, NameRank rank, int depth) {}

  /** A reference field. Its name is null if it is the JDK's or a compiler's. */
  private record Edge(long offset, @Nullable String name, NameRank rank) {}

  /** A class's edges, and how many more of its objects this search will take. */
  private static final class ClassLayout {
    List<Edge> edges = List.of();
    int left;
  }

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Class<?>, ClassLayout> shapes = new HashMap<>();
  private final Deque<Path> next = new ArrayDeque<>();
  private final Map<Class<?>, List<Edge>> knownEdges;
  private final int most;
  private final int deepest;

  public ObjectSearch(int most, int deepest) {
    this(most, deepest, new HashMap<>());
  }

  private ObjectSearch(int most, int deepest, Map<Class<?>, List<Edge>> knownEdges) {
    this.most = most;
    this.deepest = deepest;
    this.knownEdges = knownEdges;
  }

  /** A new search that shares what this one has learnt of classes. Do not run the two at once. */
  public ObjectSearch another(int most, int deepest) {
    return new ObjectSearch(most, deepest, knownEdges);
  }

  public static boolean isPartOf(@Nullable Object whole, Object part) {
    ObjectSearch search = new ObjectSearch(MOST_PARTS, DEEPEST_PART);
    search.from(whole);
    // A group leads to all its threads, and so to everything that any is parked on.
    search.shape(ThreadGroup.class).left = 0;
    return !search.run((object, field) -> object != part);
  }

  public void from(@Nullable Object root) {
    offer(root, root == null ? "" : root.getClass().getName(), NameRank.KEEPER, 0);
  }

  public void fromBean(String name, Object bean) {
    offer(bean, name, NameRank.CHOSEN, 0);
  }

  public void fromStaticsOf(Class<?> type) {
    if (isSearched(type)
        && !JdkCode.isLoader(type.getClassLoader())
        && !UNSAFE.shouldBeInitialized(type)) {
      for (Field field : fields(type)) {
        if (Modifier.isStatic(field.getModifiers())) {
          Object value =
              UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
          offer(value, type.getName() + '.' + field.getName(), NameRank.LIBRARY, 1);
        }
      }
    }
  }

  /** Gives each object with its field's name, for as long as that says to go on. Says if it did. */
  public boolean run(BiPredicate<Object, String> visitor) {
    while (!next.isEmpty()) {
      Path path = next.removeFirst();
      if (!visitor.test(path.object, path.field)) {
        return false;
      }
      if (path.object instanceof Object[] elements) {
        for (int i = 0; i < Math.min(elements.length, MOST_ELEMENTS); i++) {
          offer(
              elements[i],
              path.field,
              path.rank == NameRank.LIBRARY ? NameRank.KEEPER : path.rank,
              path.depth + 1);
        }
      } else {
        shape(path.object.getClass()).edges.forEach(edge -> follow(path, edge));
      }
    }
    return true;
  }

  /** The application's field names what its libraries keep for it, but not all of a collection. */
  private void follow(Path path, Edge edge) {
    Object value = UNSAFE.getReference(path.object, edge.offset);
    if (edge.name != null && edge.rank.compareTo(path.rank) >= 0) {
      NameRank rank = edge.rank == NameRank.KEEPER ? NameRank.LIBRARY : edge.rank;
      offer(value, edge.name, rank, path.depth + 1);
    } else {
      offer(value, path.field, path.rank, path.depth + 1);
    }
  }

  private static NameRank rankOfFields(String className) {
    if (Application.contains(className)) {
      return NameRank.CHOSEN;
    }
    return KnownLibraries.actsForCaller(className) ? NameRank.KEEPER : NameRank.LIBRARY;
  }

  private void offer(@Nullable Object object, String field, NameRank rank, int depth) {
    ClassLayout shape =
        object == null || depth > deepest || seen.size() >= most ? null : shape(object.getClass());
    if (object != null && shape != null && shape.left > 0 && seen.add(object)) {
      shape.left--;
      next.addLast(new Path(object, field, rank, depth));
    }
  }

  private ClassLayout shape(Class<?> type) {
    ClassLayout shape = shapes.get(type);
    if (shape == null) {
      shape = examine(type);
      shapes.put(type, shape);
    }
    return shape;
  }

  private ClassLayout examine(Class<?> type) {
    ClassLayout shape = new ClassLayout();
    if (!isSearched(type)) {
      return shape;
    }
    shape.left =
        type.isArray() || JdkCode.isLoader(type.getClassLoader())
            ? Integer.MAX_VALUE
            : MOST_OF_A_CLASS;
    shape.edges = edges(type);
    return shape;
  }

  /** The class's own edges, and then those that it inherits. */
  private List<Edge> edges(@Nullable Class<?> type) {
    if (type == null || type == Reference.class) {
      return List.of();
    }
    List<Edge> edges = knownEdges.get(type);
    if (edges == null) {
      edges = ownEdges(type);
      edges.addAll(edges(type.getSuperclass()));
      knownEdges.put(type, edges);
    }
    return edges;
  }

  private static List<Edge> ownEdges(Class<?> type) {
    List<Edge> edges = new ArrayList<>();
    boolean named = !JdkCode.isLoader(type.getClassLoader()) && !type.isHidden();
    // Only a field with a name has a use for its rank.
    NameRank rank = named ? rankOfFields(type.getName()) : NameRank.KEEPER;
    for (Field field : fields(type)) {
      if (!Modifier.isStatic(field.getModifiers())) {
        String name = named && !field.isSynthetic() ? type.getName() + '.' + field.getName() : null;
        edges.add(new Edge(UNSAFE.objectFieldOffset(field), name, rank));
      }
    }
    return edges;
  }

  /** Of the JDK's classes, only collections, threads and their like lead anywhere. */
  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  private static boolean isSearched(Class<?> type) {
    if (type.isArray()) {
      Class<?> element = type.getComponentType();
      return element == Object.class || element.isInterface() || isSearched(element);
    }
    String name = type.getName();
    return JdkCode.isLoader(type.getClassLoader())
        ? name.startsWith("java.util.")
            || name.contains("Thread")
            || Runnable.class.isAssignableFrom(type)
        : type.getClassLoader() != ObjectSearch.class.getClassLoader();
  }

  /** The fields that it declares, and that can lead on. */
  private static List<Field> fields(Class<?> type) {
    List<Field> fields = new ArrayList<>(Fields.declared(type));
    fields.removeIf(field -> field.getType().isPrimitive() || field.getType() == String.class);
    return fields;
  }
}
