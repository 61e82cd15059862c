package dev.holdup.export.report;

import com.google.gson.stream.JsonWriter;
import dev.holdup.model.Histogram;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.LockSnapshot.Party;
import dev.holdup.model.LockSnapshot.Permits;
import dev.holdup.model.Outcome;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A lock as the fields of one object. */
final class LockJson {
  private static final Set<Outcome> FAILURES = EnumSet.complementOf(EnumSet.of(Outcome.ACQUIRED));

  private LockJson() {}

  static void write(LockSnapshot lock, JsonWriter json) throws IOException {
    json.name("lock").value(lock.lock());
    json.name("kind").value(lock.kind().label());
    json.name("library").value(lock.library());
    json.name("acquisitions").value(lock.acquisitions());
    json.name("failures").beginObject();
    for (Outcome reason : FAILURES) {
      json.name(reason.label()).value(lock.failures().getOrDefault(reason, 0L));
    }
    json.endObject();
    json.name("unmatchedReleases").value(lock.unmatchedReleases());
    write(lock.waits(), json.name("waits"));
    if (lock.holds() != null) {
      write(lock.holds(), json.name("holds"));
    }
    json.name("waiters").value(lock.waiters());
    json.name("holders").value(lock.present().holders());
    json.name("waitingSeconds").value(lock.present().waitingSeconds());
    json.name("lastMinute").beginObject();
    json.name("waitSeconds").value(lock.present().minuteWaitSeconds());
    json.name("refused").value(lock.present().minuteRefused()).endObject();
    json.name("oldestWaitSeconds").value(lock.oldestWaitSeconds());
    json.name("oldestHoldSeconds").value(lock.oldestHoldSeconds());
    json.name("blamedSeconds").beginObject();
    for (Map.Entry<String, Double> holder : lock.blamedSeconds().entrySet()) {
      json.name(holder.getKey()).value(holder.getValue());
    }
    json.endObject();
    if (lock.permits() != null) {
      write(lock.permits(), json.name("permits"));
    }
    write(lock.holding(), json.name("holding"));
    write(lock.waiting(), json.name("waiting"));
  }

  private static void write(Histogram durations, JsonWriter json) throws IOException {
    json.beginObject().name("count").value(durations.count());
    json.name("seconds").value(durations.sumSeconds());
    json.name("buckets").jsonValue(durations.counts().toString()).endObject();
  }

  private static void write(Permits permits, JsonWriter json) throws IOException {
    json.beginObject().name("limit").value(permits.limit());
    json.name("available").value(permits.available());
    json.name("used").value(permits.used());
    json.name("exhausted").value(permits.exhausted());
    json.name("excess").value(permits.excess());
    json.name("leaked").value(permits.leaked());
    json.name("overdue").value(permits.overdue());
    json.name("estimated").value(permits.estimated());
    json.name("holdersUnknown").value(permits.holdersUnknown()).endObject();
  }

  private static void write(List<Party> parties, JsonWriter json) throws IOException {
    json.beginArray();
    for (Party party : parties) {
      json.beginObject().name("thread").value(party.thread());
      json.name("seconds").value(party.seconds());
      json.name("site").value(party.site());
      if (!party.caller().isEmpty()) {
        json.name("caller").value(party.caller());
      }
      json.name("permits").value(party.permits()).endObject();
    }
    json.endArray();
  }

  static LockSnapshot read(Fields lock) {
    Map<Outcome, Long> failures = new EnumMap<>(Outcome.class);
    for (Outcome reason : FAILURES) {
      failures.put(reason, lock.get("failures").get(reason.label()).whole());
    }
    Fields blame = lock.get("blamedSeconds");
    Map<String, Double> blamed = new LinkedHashMap<>();
    for (String holder : blame.names()) {
      blamed.put(holder, blame.get(holder).number());
    }
    return new LockSnapshot(
        lock.get("lock").text(),
        lock.get("kind").choice(Kind.values()),
        lock.has("library") && lock.get("library").truth(),
        lock.get("acquisitions").whole(),
        failures,
        lock.get("unmatchedReleases").whole(),
        histogram(lock.get("waits")),
        lock.has("holds") ? histogram(lock.get("holds")) : null,
        (int) lock.get("waiters").whole(),
        lock.get("oldestWaitSeconds").number(),
        lock.get("oldestHoldSeconds").number(),
        blamed,
        lock.has("permits") ? permits(lock.get("permits")) : null,
        lock.list("holding", LockJson::party),
        lock.list("waiting", LockJson::party),
        lock.has("lastMinute") ? present(lock) : presentByTotals(lock, failures));
  }

  private static LockSnapshot.Present present(Fields lock) {
    Fields minute = lock.get("lastMinute");
    return new LockSnapshot.Present(
        (int) lock.get("holders").whole(),
        lock.get("waitingSeconds").number(),
        minute.get("waitSeconds").number(),
        minute.get("refused").whole());
  }

  /**
   * For a report that has no last minute, whose totals then rank its locks. It lists only the
   * oldest waiters, and the others are taken to be as old as the last of those.
   */
  private static LockSnapshot.Present presentByTotals(Fields lock, Map<Outcome, Long> failures) {
    List<Double> ages = lock.list("waiting", party -> party.get("seconds").number());
    double unlisted = Math.max(0, lock.get("waiters").number() - ages.size());
    double waiting =
        ages.stream().mapToDouble(age -> age).sum()
            + unlisted * ages.stream().mapToDouble(age -> age).min().orElse(0);
    return new LockSnapshot.Present(
        lock.list("holding", Function.identity()).size(),
        waiting,
        lock.get("waits").get("seconds").number() + waiting,
        failures.getOrDefault(Outcome.TIMEOUT, 0L) + failures.getOrDefault(Outcome.REJECTED, 0L));
  }

  private static Histogram histogram(Fields durations) {
    Fields buckets = durations.get("buckets");
    List<Long> counts = buckets.items(Fields::whole);
    int size = Histogram.BOUNDS.size() + 1;
    buckets.expect(counts.size() == size, "a list of " + size + " counts");
    return new Histogram(counts, durations.get("seconds").number(), List.of());
  }

  private static Permits permits(Fields permits) {
    return new Permits(
        permits.get("limit").whole(),
        permits.get("available").whole(),
        permits.get("used").whole(),
        permits.get("exhausted").whole(),
        permits.get("excess").whole(),
        permits.get("leaked").whole(),
        permits.get(permits.has("overdue") ? "overdue" : "leaked").whole(),
        permits.get("estimated").truth(),
        permits.get("holdersUnknown").truth());
  }

  private static Party party(Fields party) {
    return new Party(
        party.get("thread").text(),
        party.get("seconds").number(),
        party.get("site").text(),
        party.has("caller") ? party.get("caller").text() : "",
        party.get("permits").whole());
  }
}
