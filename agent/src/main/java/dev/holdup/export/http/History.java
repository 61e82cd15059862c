package dev.holdup.export.http;

import com.google.gson.stream.JsonWriter;
import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.OpenEnum;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.report.JsonText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The last five minutes, so that the page opens with its charts drawn. A sample has the shape of a
 * report, cut down to what the charts read, so the page treats both alike. Samples are 5 s apart,
 * or 15 s in an idle JVM.
 */
public final class History {
  static final Duration PERIOD = Duration.ofSeconds(5);
  static final int SAMPLES = 60;

  /** A sample keeps this many locks with permits and as many without, at 72 bytes each. */
  static final int LOCKS = Budget.HISTORY_LOCKS.entries();

  private record ChartSample(Instant time, List<LockFigures> locks) {}

  /** The limit is negative where there are no permits. */
  private record LockFigures(
      String lock,
      OpenEnum<Kind> kind,
      long acquisitions,
      long refused,
      double waitSeconds,
      int waiters,
      long limit,
      long used) {}

  private final Deque<ChartSample> samples = new ArrayDeque<>();

  public synchronized void add(Snapshot snapshot) {
    List<LockFigures> readings = new ArrayList<>();
    int others = 0;
    int limits = 0;
    for (LockSnapshot lock : snapshot.locks()) {
      // A leaking semaphore makes nobody wait until it is empty, so it would rank too low to be
      // kept. Locks with permits therefore have their own quota.
      if (lock.permits() == null ? ++others <= LOCKS : ++limits <= LOCKS) {
        readings.add(reading(lock));
      }
    }
    samples.addLast(new ChartSample(snapshot.time(), readings));
    if (samples.size() > SAMPLES) {
      samples.removeFirst();
    }
  }

  private static LockFigures reading(LockSnapshot lock) {
    Permits permits = lock.permits();
    return new LockFigures(
        lock.lock(),
        lock.anyKind(),
        lock.acquisitions(),
        lock.refused(),
        lock.secondsWaited(),
        lock.waiters(),
        permits == null ? -1 : permits.limit(),
        permits == null ? 0 : permits.used());
  }

  public synchronized String json() {
    return JsonText.of(
        json -> {
          json.beginArray();
          for (ChartSample sample : samples) {
            json.beginObject().name("time").value(sample.time().toString());
            json.name("locks").beginArray();
            for (LockFigures reading : sample.locks()) {
              write(reading, json);
            }
            json.endArray().endObject();
          }
          json.endArray();
        });
  }

  private static void write(LockFigures reading, JsonWriter json) throws IOException {
    json.beginObject().name("lock").value(reading.lock());
    json.name("kind").value(reading.kind().label());
    json.name("acquisitions").value(reading.acquisitions());
    json.name("refused").value(reading.refused());
    json.name("waits").beginObject().name("seconds").value(reading.waitSeconds()).endObject();
    json.name("waiters").value(reading.waiters());
    if (reading.limit() >= 0) {
      json.name("permits").beginObject().name("limit").value(reading.limit());
      json.name("used").value(reading.used()).endObject();
    }
    json.endObject();
  }
}
