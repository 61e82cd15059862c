package dev.holdup.dashboards;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** The files that this module ships, as JSON trees. Paths are relative to the module. */
final class Shipped {
  static final Path RULES = Path.of("prometheus/holdup.rules.yml");
  static final Path ROUTING = Path.of("alertmanager/alertmanager.yml");
  static final Path RUNBOOK = Path.of("runbook.md");

  private static final Pattern SERIES = Pattern.compile("[\\w:]*holdup_[\\w:]+");

  private Shipped() {}

  static List<Path> dashboards() throws IOException {
    return filesIn("grafana");
  }

  static List<Path> ruleTests() throws IOException {
    return filesIn("prometheus/tests");
  }

  /** The rules that have this key, {@code alert} or {@code record}. */
  static List<JsonObject> rules(String key) throws IOException {
    return objects(yaml(RULES), "groups", "rules").stream().filter(rule -> rule.has(key)).toList();
  }

  /** The PromQL of a dashboard's panels and annotations. */
  static List<String> queries(JsonObject dashboard) {
    return Stream.concat(
            objects(dashboard, "panels", "targets").stream(),
            objects(dashboard, "annotations", "list").stream())
        .map(query -> text(query, "expr"))
        .toList();
  }

  static JsonObject yaml(Path file) throws IOException {
    return new Gson().toJsonTree(new Yaml().load(Files.readString(file))).getAsJsonObject();
  }

  static JsonObject json(Path file) throws IOException {
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
  }

  /** Every object that these keys lead to, through any arrays on the way. */
  static List<JsonObject> objects(JsonObject root, String... keys) {
    List<JsonObject> level = List.of(root);
    for (String key : keys) {
      List<JsonObject> next = new ArrayList<>();
      for (JsonObject parent : level) {
        JsonElement child = parent.get(key);
        if (child instanceof JsonObject one) {
          next.add(one);
        } else if (child != null) {
          child.getAsJsonArray().forEach(element -> next.add(element.getAsJsonObject()));
        }
      }
      level = next;
    }
    return level;
  }

  static String text(JsonObject object, String key) {
    return object.get(key).getAsString();
  }

  /** The names of the agent's and the recorded series in some PromQL. */
  static List<String> seriesIn(String promQl) {
    return SERIES.matcher(promQl).results().map(MatchResult::group).distinct().toList();
  }

  private static List<Path> filesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      return files.sorted().toList();
    }
  }
}
