package dev.holdup.export.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonWriter;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.InReport;
import dev.holdup.base.model.InReport.Presence;
import dev.holdup.base.model.Labelled;
import dev.holdup.base.model.OpenEnum;
import dev.holdup.base.model.Outcome;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to Gson's stream and reads them from its tree, as their {@link InReport}
 * annotations say. An error in reading names the JSON path.
 *
 * <p>Gson's own binding would have to be overridden for nearly every type. It cannot inline a
 * component or leave out an empty one, and it reads a missing field as null and {@code "1"} as a
 * number.
 */
public final class RecordJson {
  private record Component(String name, Presence presence, Field field) {}

  private static final Map<Class<?>, List<Component>> COMPONENTS = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Constructor<?>> CONSTRUCTORS = new ConcurrentHashMap<>();

  private RecordJson() {}

  /** Writes a record, or a list, a map, a number, a time, a constant or text. */
  public static void write(JsonWriter json, Object value) throws IOException {
    if (value instanceof Labelled constant) {
      json.value(constant.label());
    } else if (value instanceof String || value instanceof Instant) {
      json.value(value.toString());
    } else if (value instanceof Number number) {
      json.value(number);
    } else if (value instanceof Boolean truth) {
      json.value(truth);
    } else if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Number) {
      json.jsonValue(list.toString()); // On one line, where a histogram would take twelve.
    } else if (value instanceof List<?> list) {
      json.beginArray();
      for (Object item : list) {
        write(json, item);
      }
      json.endArray();
    } else {
      writeFields(
          json.beginObject(),
          value instanceof Histogram histogram ? Report.HistogramFields.of(histogram) : value);
      json.endObject();
    }
  }

  /** Writes a record's components or a map's entries into the object that is open. */
  static void writeFields(JsonWriter json, Object source, String... exceptComponents)
      throws IOException {
    if (source instanceof Map<?, ?> map) {
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        Object key = entry.getKey();
        write(
            json.name(key instanceof Labelled one ? one.label() : (String) key), entry.getValue());
      }
      return;
    }
    for (Component part : components(source.getClass())) {
      Object value = reflect(() -> part.field.get(source));
      boolean omitted =
          part.presence == Presence.UNLESS_EMPTY && Objects.equals(value, empty(part));
      boolean unwanted =
          part.presence == Presence.NEVER || List.of(exceptComponents).contains(part.name);
      if (value == null || omitted || unwanted) {
        continue;
      }
      if (part.presence == Presence.INLINE) {
        writeFields(json, value);
      } else {
        write(json.name(part.name), value);
      }
    }
  }

  /** Reads a record. One of an earlier release is completed by {@link Report#standIns}. */
  static <R> R readRecord(JsonElement json, Class<R> type, String path) {
    JsonObject object = object(json, path);
    Map<String, Object> values = new HashMap<>();
    R record = create(object, type, path, values);
    int given = values.size();
    Report.standIns(record).forEach(values::putIfAbsent);
    return values.size() == given ? record : create(object, type, path, values);
  }

  /**
   * Makes a record from {@code values}, to which it first adds those that it reads from the JSON.
   */
  private static <R> R create(
      JsonObject json, Class<R> type, String path, Map<String, Object> values) {
    List<@Nullable Object> arguments = new ArrayList<>();
    for (Component part : components(type)) {
      JsonElement field = json.get(part.name);
      String place = path + '.' + part.name;
      if (part.presence == Presence.INLINE) {
        arguments.add(create(json, part.field.getType(), path, values));
      } else if (field != null && !field.isJsonNull() && part.presence != Presence.NEVER) {
        arguments.add(
            values.computeIfAbsent(
                part.name, name -> read(field, part.field.getGenericType(), place)));
      } else if (part.presence == Presence.REQUIRED) {
        throw new JsonParseException(place + " is missing");
      } else {
        arguments.add(values.getOrDefault(part.name, empty(part)));
      }
    }
    Constructor<?> constructor = CONSTRUCTORS.computeIfAbsent(type, RecordJson::constructor);
    return type.cast(reflect(() -> constructor.newInstance(arguments.toArray())));
  }

  private static Constructor<?> constructor(Class<?> record) {
    Class<?>[] types =
        components(record).stream().map(part -> part.field.getType()).toArray(Class<?>[]::new);
    return reflect(() -> record.getDeclaredConstructor(types));
  }

  private static Object read(JsonElement json, Type type, String path) {
    if (type instanceof ParameterizedType generic) {
      return readGeneric(json, generic.getRawType(), generic.getActualTypeArguments(), path);
    }
    Class<?> plain = (Class<?>) type;
    if (plain == Histogram.class) {
      return readRecord(json, Report.HistogramFields.class, path).histogram(path);
    } else if (plain.isRecord()) {
      return readRecord(json, plain, path);
    } else if (plain == String.class) {
      return text(json, path);
    } else if (plain == Instant.class) {
      return time(json, path);
    } else if (plain.getEnumConstants() instanceof Labelled[] constants) {
      String unknown = path + " is " + json + ", which this version of Holdup does not know";
      return Labelled.find(constants, text(json, path))
          .orElseThrow(() -> new JsonParseException(unknown));
    } else if (plain == boolean.class) {
      expect(json instanceof JsonPrimitive value && value.isBoolean(), path, "true or false");
      return json.getAsBoolean();
    }
    expect(json instanceof JsonPrimitive value && value.isNumber(), path, "a number");
    expect(Double.isFinite(json.getAsDouble()), path, "a finite number");
    if (plain == double.class || plain == Double.class) {
      return json.getAsDouble();
    }
    expect(json.getAsDouble() % 1 == 0, path, "a whole number");
    return plain == int.class ? (Object) json.getAsInt() : (Object) json.getAsLong();
  }

  private static Object readGeneric(JsonElement json, Type raw, Type[] arguments, String path) {
    if (raw == OpenEnum.class) {
      Labelled[] known = (Labelled[]) ((Class<?>) arguments[0]).getEnumConstants();
      return Labelled.find(known, text(json, path))
          .orElse(new OpenEnum.Unknown<>(text(json, path)));
    } else if (raw == List.class) {
      expect(json.isJsonArray(), path, "a list");
      List<Object> items = new ArrayList<>();
      for (JsonElement item : json.getAsJsonArray()) {
        items.add(read(item, arguments[0], path + '[' + items.size() + ']'));
      }
      return List.copyOf(items);
    } else if (arguments[0] == Outcome.class) {
      return readRecord(json, Report.FailureCounts.class, path).byOutcome();
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    object(json, path)
        .asMap()
        .forEach((key, value) -> entries.put(key, read(value, arguments[1], path + '.' + key)));
    return entries;
  }

  private static JsonObject object(JsonElement json, String path) {
    expect(json.isJsonObject(), path, "an object");
    return json.getAsJsonObject();
  }

  private static String text(JsonElement json, String path) {
    expect(json instanceof JsonPrimitive value && value.isString(), path, "text");
    return json.getAsString();
  }

  private static Instant time(JsonElement json, String path) {
    try {
      return Instant.parse(text(json, path));
    } catch (DateTimeParseException e) {
      throw new JsonParseException(path + " should be a time such as 2026-01-31T12:00:00Z", e);
    }
  }

  static void expect(boolean holds, String path, String expected) {
    if (!holds) {
      throw new JsonParseException(path + " should be " + expected);
    }
  }

  private static List<Component> components(Class<?> record) {
    return COMPONENTS.computeIfAbsent(
        record, any -> Stream.of(record.getRecordComponents()).map(RecordJson::component).toList());
  }

  /**
   * Uses the field, since Java 17 would generate a class for each accessor that is called often.
   */
  private static Component component(RecordComponent part) {
    Field field = reflect(() -> part.getDeclaringRecord().getDeclaredField(part.getName()));
    field.setAccessible(true);
    InReport how = part.getAnnotation(InReport.class);
    Presence usual = part.getType() == List.class ? Presence.OPTIONAL : Presence.REQUIRED;
    String name = how == null || how.name().isEmpty() ? part.getName() : how.name();
    return new Component(name, how == null ? usual : how.value(), field);
  }

  private static @Nullable Object empty(Component part) {
    Class<?> type = part.field.getType();
    if (type.isInstance("")) {
      return "";
    }
    // A new array holds the type's default: zero, false or null.
    return type == List.class ? List.of() : Array.get(Array.newInstance(type, 1), 0);
  }

  /** Runs a reflective call, which can fail only if a record is declared wrongly. */
  private static <T extends @Nullable Object> T reflect(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
