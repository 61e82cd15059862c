package dev.holdup.export.otlp;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** An export in this JVM, with what it logs and counts. */
final class Rig {
  final List<String> lines = new CopyOnWriteArrayList<>();
  private final Health health = new Health("1.2");

  /** Settings read {@code key=value}, without the {@code otel.} in front. */
  OtlpExport start(String option, String... settings) {
    Map<String, String> defaults = new HashMap<>(Map.of("otel.bsp.schedule.delay", "10"));
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      defaults.put("otel." + pair[0], pair[1]);
    }
    return OtlpExport.start(
        option, () -> false, defaults, () -> Samples.snapshot(10, 1), new Log(lines::add), health);
  }

  /** Starts an export, hands it one hold, and closes it once it has had time to load the SDK. */
  void sendOne(String option, String... settings) throws InterruptedException {
    OtlpExport export = start(option, settings);
    export.happened(Samples.hold());
    export.finish(30_000);
  }

  long count(Health.Count count) {
    return health.read().counts().get(count);
  }
}
