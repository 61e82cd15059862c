package dev.holdup.export.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonSyntaxException;
import com.google.gson.stream.JsonWriter;
import dev.holdup.model.Finding;
import dev.holdup.model.Health;
import dev.holdup.model.Histogram;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.Snapshot;
import dev.holdup.model.Stall;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The report document, both ways. Fields are spelled out rather than reflected from the model, so
 * that a rename in the code cannot change a published name. Readers skip fields they do not know;
 * only a change of meaning raises the format.
 */
public final class ReportJson {
  private static final int FORMAT = 1;

  private ReportJson() {}

  /** The report of this JVM, in ASCII, with a final line break. */
  public static String write(Snapshot snapshot) {
    return JsonText.of(json -> write(snapshot, json)) + '\n';
  }

  private static void write(Snapshot snapshot, JsonWriter json) throws IOException {
    json.setIndent("  ");
    json.beginObject().name("format").value(FORMAT);
    json.name("time").value(snapshot.time().toString());
    json.name("started").value(snapshot.started().toString());
    json.name("pid").value(ProcessHandle.current().pid());
    json.name("jvm").beginObject();
    json.name("name").value(System.getProperty("java.vm.name", ""));
    json.name("version").value(System.getProperty("java.version", "")).endObject();
    json.name("stalls").beginArray();
    for (Stall stall : snapshot.stalls()) {
      StallJson.write(stall, json);
    }
    write(snapshot.findings(), json.endArray().name("findings"));
    if (!snapshot.outAtExit().isEmpty()) {
      write(snapshot.outAtExit(), json.name("outAtExit"));
    }
    json.name("locks").beginArray();
    for (LockSnapshot lock : snapshot.locks()) {
      LockJson.write(lock, json.beginObject());
      json.endObject();
    }
    json.endArray().name("bucketSeconds").jsonValue(Histogram.BOUNDS.toString());
    json.name("agent").beginObject().name("version").value(snapshot.health().version());
    FindingJson.texts(
        json.name("unwatched"), snapshot.unwatched().stream().sorted().map(Kind::label).toList());
    json.name("counts").beginObject();
    for (Health.Count count : Health.Count.values()) {
      json.name(key(count)).value(snapshot.health().counts().getOrDefault(count, 0L));
    }
    json.endObject().name("skipped").beginArray();
    for (String line : snapshot.health().skipped()) {
      json.value(line);
    }
    json.endArray().endObject().endObject();
  }

  private static void write(List<Finding> findings, JsonWriter json) throws IOException {
    json.beginArray();
    for (Finding finding : findings) {
      FindingJson.write(finding, json.beginObject());
      json.endObject();
    }
    json.endArray();
  }

  /**
   * Reads a report. It holds no metric series and no exemplars, so those come back empty.
   *
   * @throws IOException with a message for the user, if the text is not a report in a known format
   */
  public static Snapshot read(Reader text) throws IOException {
    JsonElement document;
    try {
      document = JsonParser.parseReader(text);
    } catch (JsonIOException | JsonSyntaxException e) {
      throw new IOException("not a Holdup report: " + damage(e), e);
    }
    if (document.isJsonNull()) {
      throw new IOException("not a Holdup report: it is empty");
    }
    try {
      return read(new Fields(document, "report"));
    } catch (JsonParseException e) {
      throw new IOException("not a Holdup report: " + e.getMessage(), e);
    }
  }

  /** Of Gson's message only the place is of use: the rest is advice for a programmer. */
  private static String damage(JsonParseException failure) {
    String place =
        Pattern.compile(" at line \\d+ column \\d+")
            .matcher(String.valueOf(failure.getMessage()))
            .results()
            .map(MatchResult::group)
            .findFirst()
            .orElse("");
    return (failure.getCause() instanceof EOFException ? "it is cut short" : "its JSON breaks off")
        + place;
  }

  private static Snapshot read(Fields report) throws IOException {
    long format = report.get("format").whole();
    if (format > FORMAT) {
      throw new IOException(
          "the report has format "
              + format
              + " and this Holdup reads format "
              + FORMAT
              + "; use the jar that wrote it, or a newer one");
    }
    report.get("format").expect(format == FORMAT, String.valueOf(FORMAT));
    Fields agent = report.get("agent");
    Fields counted = agent.get("counts");
    Map<Health.Count, Long> counts = new EnumMap<>(Health.Count.class);
    for (Health.Count count : Health.Count.values()) {
      counts.put(count, counted.has(key(count)) ? counted.get(key(count)).whole() : 0);
    }
    return new Snapshot(
        report.get("time").time(),
        report.get("started").time(),
        List.of(),
        report.get("locks").items(LockJson::read),
        report.list("stalls", StallJson::read),
        report.get("findings").items(FindingJson::read),
        Set.copyOf(agent.list("unwatched", kind -> kind.choice(Kind.values()))),
        new Health.Reading(
            agent.get("version").text(), counts, agent.list("skipped", Fields::text)),
        report.list("outAtExit", FindingJson::read));
  }

  private static String key(Health.Count count) {
    return count.name().toLowerCase(Locale.ROOT);
  }
}
