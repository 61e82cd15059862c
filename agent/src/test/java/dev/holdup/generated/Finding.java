package dev.holdup.generated;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;

/** What this test reads of a finding in the report. */
record Finding(
    String type,
    String lock,
    boolean confirmed,
    boolean active,
    String message,
    Place place,
    List<Place> candidates) {

  /** A site, empty if none is given, and the stack that leads to it, innermost first. */
  record Place(String site, List<String> stack) {
    static Place of(JsonObject json) {
      return new Place(
          text(json, "site"), list(json, "stack").stream().map(JsonElement::getAsString).toList());
    }

    @Override
    public String toString() {
      List<String> lines =
          stack.stream()
              .filter(frame -> frame.startsWith(Source.PACKAGE + "."))
              .map(frame -> frame.substring(frame.lastIndexOf(':') + 1).replace(")", ""))
              .toList();
      return site + " by way of lines " + lines;
    }
  }

  static Finding of(JsonObject json) {
    return new Finding(
        text(json, "type"),
        text(json, "lock"),
        text(json, "confidence").equals("confirmed"),
        json.get("active").getAsBoolean(),
        text(json, "message"),
        Place.of(json),
        list(json, "candidates").stream().map(one -> Place.of(one.getAsJsonObject())).toList());
  }

  /** The program that it is about. After an attach a lock's name may not tell, but a stack does. */
  Optional<Long> seed() {
    return Source.seedIn(lock + " " + place.site() + " " + place.stack() + " " + candidates);
  }

  private static String text(JsonObject json, String key) {
    return json.has(key) && !json.get(key).isJsonNull() ? json.get(key).getAsString() : "";
  }

  private static List<JsonElement> list(JsonObject json, String key) {
    return json.has(key) && json.get(key).isJsonArray()
        ? json.getAsJsonArray(key).asList()
        : List.of();
  }

  @Override
  public String toString() {
    return "%s %s%s on %s at %s%s: %s"
        .formatted(
            confirmed ? "confirmed" : "suspected",
            type,
            active ? "" : " (inactive)",
            lock,
            place,
            candidates.isEmpty() ? "" : ", candidates " + candidates,
            message);
  }
}
