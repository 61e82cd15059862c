package dev.holdup.export.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import dev.holdup.model.Labelled;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A value in a report being read. It knows its path, so that an error can name the place. */
record Fields(JsonElement element, String path) {
  boolean has(String name) {
    return names().contains(name) && !element.getAsJsonObject().get(name).isJsonNull();
  }

  Set<String> names() {
    expect(element.isJsonObject(), "an object");
    return element.getAsJsonObject().keySet();
  }

  Fields get(String name) {
    if (!has(name)) {
      throw new JsonParseException(path + '.' + name + " is missing");
    }
    return new Fields(element.getAsJsonObject().get(name), path + '.' + name);
  }

  /** The list in this field, which is empty if the field is absent. */
  <T> List<T> list(String name, Function<Fields, T> item) {
    return has(name) ? get(name).items(item) : List.of();
  }

  <T> List<T> items(Function<Fields, T> item) {
    expect(element.isJsonArray(), "a list");
    List<T> items = new ArrayList<>();
    for (JsonElement one : element.getAsJsonArray()) {
      items.add(item.apply(new Fields(one, path + '[' + items.size() + ']')));
    }
    return List.copyOf(items);
  }

  String text() {
    expect(element instanceof JsonPrimitive value && value.isString(), "text");
    return element.getAsString();
  }

  boolean truth() {
    expect(element instanceof JsonPrimitive value && value.isBoolean(), "true or false");
    return element.getAsBoolean();
  }

  double number() {
    expect(element instanceof JsonPrimitive value && value.isNumber(), "a number");
    expect(Double.isFinite(element.getAsDouble()), "a finite number");
    return element.getAsDouble();
  }

  long whole() {
    expect(number() % 1 == 0, "a whole number");
    return element.getAsLong();
  }

  Instant time() {
    try {
      return Instant.parse(text());
    } catch (DateTimeParseException e) {
      throw new JsonParseException(path + " should be a time such as 2026-01-31T12:00:00Z", e);
    }
  }

  <E extends Labelled> E choice(E[] choices) {
    for (E choice : choices) {
      if (choice.label().equals(text())) {
        return choice;
      }
    }
    throw new JsonParseException(
        path + " is " + element + ", which this version of Holdup does not know");
  }

  void expect(boolean truth, String what) {
    if (!truth) {
      throw new JsonParseException(path + " should be " + what);
    }
  }
}
