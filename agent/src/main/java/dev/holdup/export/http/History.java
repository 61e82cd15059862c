package dev.holdup.export.http;

import com.google.gson.stream.JsonWriter;
import dev.holdup.export.report.JsonText;
import dev.holdup.model.Budget;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.LockSnapshot.Permits;
import dev.holdup.model.OpenEnum;
import dev.holdup.model.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The last five minutes, so that the page opens with its charts drawn. A sample has the shape of a
 * report, cut down to what the charts read, so the page treats both alike.
 */
public final class History {
  static final Duration PERIOD = Duration.ofSeconds(5);
  static final int SAMPLES = 60;

  /** So many limits and as many other locks, each with a reading of 72 bytes in every sample. */
  static final int LOCKS = Budget.HISTORY_LOCKS.entries();

  private record Sample(Instant time, List<Reading> locks) {}

  /** The limit is negative where there are no permits. */
  private record Reading(
      String lock,
      OpenEnum<Kind> kind,
      long acquisitions,
      long refused,
      double waitSeconds,
      int waiters,
      long limit,
      long used) {}

  private final Deque<Sample> samples = new ArrayDeque<>();

  public synchronized void add(Snapshot snapshot) {
    List<Reading> readings = new ArrayList<>();
    int others = 0;
    int limits = 0;
    for (LockSnapshot lock : snapshot.locks()) {
      // A draining semaphore makes nobody wait until it is too late, so limits have their own
      // share.
      if (lock.permits() == null ? ++others <= LOCKS : ++limits <= LOCKS) {
        readings.add(reading(lock));
      }
    }
    samples.addLast(new Sample(snapshot.time(), readings));
    if (samples.size() > SAMPLES) {
      samples.removeFirst();
    }
  }

  private static Reading reading(LockSnapshot lock) {
    Permits permits = lock.permits();
    return new Reading(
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
          for (Sample sample : samples) {
            json.beginObject().name("time").value(sample.time().toString());
            json.name("locks").beginArray();
            for (Reading reading : sample.locks()) {
              write(reading, json);
            }
            json.endArray().endObject();
          }
          json.endArray();
        });
  }

  private static void write(Reading reading, JsonWriter json) throws IOException {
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
