package dev.holdup.export.report;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.holdup.model.InReport;
import dev.holdup.model.InReport.Presence;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a record to a JSON object as its {@link InReport} annotations say. Gson's own adapter for
 * records cannot inline a component or leave out an empty one, and it reads a missing field as
 * null.
 */
final class RecordAdapter<R> extends TypeAdapter<R> {
  private record Component(
      String name, Presence presence, Method accessor, TypeAdapter<Object> adapter) {}

  private final Constructor<R> constructor;
  private final Function<Object, Map<String, Object>> standIns;
  private final List<Component> components = new ArrayList<>();

  /** By the field's name, including the fields of inlined components. */
  private final Map<String, TypeAdapter<Object>> fields = new HashMap<>();

  /**
   * Reflects on the record once.
   *
   * @param standIns given a record as it was read, returns better values than zero for the optional
   *     fields, by name. They are used only for the fields that the JSON lacks
   */
  @SuppressWarnings("unchecked") // Each adapter only ever gets the values of its own component.
  RecordAdapter(Gson gson, Class<R> type, Function<Object, Map<String, Object>> standIns) {
    this.standIns = standIns;
    for (RecordComponent part : type.getRecordComponents()) {
      InReport how = part.getAnnotation(InReport.class);
      String name = how == null || how.name().isEmpty() ? part.getName() : how.name();
      Presence usual = part.getType() == List.class ? Presence.OPTIONAL : Presence.REQUIRED;
      Presence presence = how == null ? usual : how.value();
      TypeAdapter<Object> adapter =
          (TypeAdapter<Object>) gson.getAdapter(TypeToken.get(part.getGenericType()));
      components.add(new Component(name, presence, part.getAccessor(), adapter));
      if (presence == Presence.INLINE) {
        fields.putAll(((RecordAdapter<Object>) adapter).fields);
      } else if (presence != Presence.NEVER) {
        fields.put(name, adapter);
      }
    }
    try {
      constructor =
          type.getDeclaredConstructor(
              Stream.of(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("every record has a canonical constructor", e);
    }
  }

  @Override
  public void write(JsonWriter json, R record) throws IOException {
    try {
      writeFields(json.beginObject(), record);
      json.endObject();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void writeFields(JsonWriter json, R record)
      throws IOException, ReflectiveOperationException {
    for (Component part : components) {
      Object value = part.accessor.invoke(record);
      if (value == null || part.presence == Presence.NEVER) {
        continue;
      }
      if (part.presence == Presence.INLINE) {
        ((RecordAdapter<Object>) part.adapter).writeFields(json, value);
      } else if (part.presence != Presence.UNLESS_EMPTY || !value.equals(empty(part))) {
        part.adapter.write(json.name(part.name), value);
      }
    }
  }

  @Override
  public R read(JsonReader json) throws IOException {
    ReportAdapters.expect(json.peek() == JsonToken.BEGIN_OBJECT, json.getPath(), "an object");
    String path = json.getPath();
    Map<String, Object> values = new HashMap<>();
    for (json.beginObject(); json.hasNext(); ) {
      String name = json.nextName();
      TypeAdapter<Object> adapter = fields.get(name);
      if (adapter == null || json.peek() == JsonToken.NULL) {
        json.skipValue();
      } else {
        values.put(name, adapter.read(json));
      }
    }
    json.endObject();
    try {
      standIns.apply(create(values, path)).forEach(values::putIfAbsent);
      return create(values, path);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private R create(Map<String, Object> values, String path) throws ReflectiveOperationException {
    List<@Nullable Object> arguments = new ArrayList<>();
    for (Component part : components) {
      if (part.presence == Presence.INLINE) {
        arguments.add(((RecordAdapter<Object>) part.adapter).create(values, path));
      } else if (values.containsKey(part.name)) {
        arguments.add(values.get(part.name));
      } else if (part.presence == Presence.REQUIRED) {
        throw new JsonParseException(path + '.' + part.name + " is missing");
      } else {
        arguments.add(empty(part));
      }
    }
    return constructor.newInstance(arguments.toArray());
  }

  private static @Nullable Object empty(Component part) {
    Class<?> type = part.accessor.getReturnType();
    if (type.isInstance("")) {
      return "";
    }
    // A new array holds the type's default: zero, false or null.
    return type == List.class ? List.of() : Array.get(Array.newInstance(type, 1), 0);
  }
}
