package dev.holdup.export.report;

import static dev.holdup.model.InReport.Presence.OPTIONAL;
import static dev.holdup.model.InReport.Presence.REQUIRED;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.holdup.model.Confidence;
import dev.holdup.model.Finding;
import dev.holdup.model.FindingType;
import dev.holdup.model.Histogram;
import dev.holdup.model.InReport;
import dev.holdup.model.Kind;
import dev.holdup.model.Labelled;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.OpenEnum;
import dev.holdup.model.Outcome;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Tells Gson how each Java type appears in the report. It reads strictly, where Gson alone would
 * take {@code "1"} for a number, and each error names the JSON path.
 *
 * <p>Gson loads with this class, which nothing uses before the first report or JSON log line.
 */
final class ReportAdapters implements TypeAdapterFactory {
  static final Gson GSON =
      new GsonBuilder().registerTypeAdapterFactory(new ReportAdapters()).create();

  private static final int BUCKETS = Histogram.BOUNDS.size() + 1;

  /** The JSON form of a {@link Histogram}. */
  record HistogramFields(
      @InReport(OPTIONAL) long count, double seconds, @InReport(REQUIRED) List<Long> buckets) {}

  /** The JSON form of {@link LockSnapshot#failures}. */
  record FailureCounts(long timeout, long rejected, long interrupted) {}

  @Override
  @SuppressWarnings("unchecked") // Each adapter is chosen by the type that it handles.
  public <T> TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
    return (TypeAdapter<T>) adapter(gson, type);
  }

  private TypeAdapter<?> adapter(Gson gson, TypeToken<?> type) {
    Class<?> raw = type.getRawType();
    if (type.equals(TypeToken.getParameterized(OpenEnum.class, Kind.class))) {
      return openEnum(gson, Kind.values());
    } else if (type.equals(TypeToken.getParameterized(OpenEnum.class, FindingType.class))) {
      return openEnum(gson, FindingType.values());
    } else if (raw.getEnumConstants() instanceof Labelled[] constants) {
      return closedEnum(gson, constants);
    } else if (raw == Instant.class) {
      return via(gson.getAdapter(String.class), Instant::toString, ReportAdapters::time);
    } else if (raw == Histogram.class) {
      return histogram(gson);
    } else if (type.equals(TypeToken.getParameterized(Map.class, Outcome.class, Long.class))) {
      return failures(gson);
    } else if (raw.isRecord()) {
      return new RecordAdapter<>(gson, raw, ReportAdapters::standIns);
    }
    return new Strict<>(gson.getDelegateAdapter(this, type), raw);
  }

  /** Values for the fields that release 0.1 did not always write, worked out from the others. */
  private static Map<String, Object> standIns(Object record) {
    if (record instanceof Finding finding) {
      return Map.of("everConfirmed", finding.confidence() == Confidence.CONFIRMED);
    } else if (record instanceof LockSnapshot.Permits permits) {
      return Map.of("overdue", permits.leaked());
    } else if (record instanceof LockSnapshot lock) {
      // Only the oldest waiters are listed. The others are taken to be as old as the last of those.
      DoubleSummaryStatistics ages =
          lock.waiting().stream().mapToDouble(LockSnapshot.Party::seconds).summaryStatistics();
      long unlisted = ages.getCount() == 0 ? 0 : lock.waiters() - ages.getCount();
      double waiting = ages.getSum() + (unlisted > 0 ? unlisted * ages.getMin() : 0);
      // With no figures for the last minute, the totals rank the locks.
      LockSnapshot.LastMinute totals =
          new LockSnapshot.LastMinute(lock.waits().sumSeconds() + waiting, lock.refused());
      return Map.of(
          "holders", lock.holding().size(), "waitingSeconds", waiting, "lastMinute", totals);
    }
    return Map.of();
  }

  private static <E extends Enum<E>> TypeAdapter<OpenEnum<E>> openEnum(
      Gson gson, OpenEnum<E>[] known) {
    return via(
        gson.getAdapter(String.class), OpenEnum::label, (text, path) -> OpenEnum.of(known, text));
  }

  private static TypeAdapter<Labelled> closedEnum(Gson gson, Labelled[] constants) {
    String unknown = "%s is %s, which this version of Holdup does not know";
    return via(
        gson.getAdapter(String.class),
        Labelled::label,
        (text, path) ->
            Labelled.find(constants, text)
                .orElseThrow(
                    () ->
                        new JsonParseException(unknown.formatted(path, new JsonPrimitive(text)))));
  }

  private static Instant time(String text, String path) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw new JsonParseException(path + " should be a time such as 2026-01-31T12:00:00Z", e);
    }
  }

  private static TypeAdapter<Histogram> histogram(Gson gson) {
    return via(
        gson.getAdapter(HistogramFields.class),
        value -> new HistogramFields(value.count(), value.sumSeconds(), value.counts()),
        (form, path) -> {
          expect(
              form.buckets.size() == BUCKETS,
              path + ".buckets",
              "a list of " + BUCKETS + " counts");
          return new Histogram(form.buckets, form.seconds, List.of());
        });
  }

  private static TypeAdapter<Map<Outcome, Long>> failures(Gson gson) {
    return via(
        gson.getAdapter(FailureCounts.class),
        value ->
            new FailureCounts(
                value.getOrDefault(Outcome.TIMEOUT, 0L),
                value.getOrDefault(Outcome.REJECTED, 0L),
                value.getOrDefault(Outcome.INTERRUPTED, 0L)),
        (form, path) ->
            Map.of(
                Outcome.TIMEOUT,
                form.timeout,
                Outcome.REJECTED,
                form.rejected,
                Outcome.INTERRUPTED,
                form.interrupted));
  }

  /**
   * Binds a type by converting it to and from another that has the JSON's form.
   *
   * @param fromForm also gets the value's path, for its errors
   */
  private static <T, F> TypeAdapter<T> via(
      TypeAdapter<F> form, Function<T, F> toForm, BiFunction<F, String, T> fromForm) {
    return new TypeAdapter<>() {
      @Override
      public void write(JsonWriter json, T value) throws IOException {
        form.write(json, toForm.apply(value));
      }

      @Override
      public T read(JsonReader json) throws IOException {
        String path = json.getPath();
        return fromForm.apply(form.read(json), path);
      }
    };
  }

  static void expect(boolean holds, String path, String expected) {
    if (!holds) {
      throw new JsonParseException(path + " should be " + expected);
    }
  }

  /** Gson's own adapter for text, a boolean, a number, a list or a map, without its conversions. */
  private static final class Strict<T> extends TypeAdapter<T> {
    private final TypeAdapter<T> usual;
    private final Class<?> type;

    Strict(TypeAdapter<T> usual, Class<?> type) {
      this.usual = usual;
      this.type = type;
    }

    @Override
    public void write(JsonWriter json, T value) throws IOException {
      if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Number) {
        json.jsonValue(list.toString()); // On one line, where a histogram would take twelve.
      } else {
        usual.write(json, value);
      }
    }

    @Override
    public T read(JsonReader json) throws IOException {
      JsonToken token = json.peek();
      String path = json.getPath();
      if (type == String.class) {
        expect(token == JsonToken.STRING, path, "text");
      } else if (type == boolean.class || type == Boolean.class) {
        expect(token == JsonToken.BOOLEAN, path, "true or false");
      } else if (Collection.class.isAssignableFrom(type)) {
        expect(token == JsonToken.BEGIN_ARRAY, path, "a list");
      } else if (type == Map.class) {
        expect(token == JsonToken.BEGIN_OBJECT, path, "an object");
      } else {
        expect(token == JsonToken.NUMBER, path, "a number");
        JsonElement number = JsonParser.parseReader(json);
        expect(Double.isFinite(number.getAsDouble()), path, "a finite number");
        boolean fractional = type == double.class || type == Double.class;
        expect(fractional || number.getAsDouble() % 1 == 0, path, "a whole number");
        return usual.fromJsonTree(number);
      }
      return usual.read(json);
    }
  }
}
