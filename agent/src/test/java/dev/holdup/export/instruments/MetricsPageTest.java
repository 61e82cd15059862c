package dev.holdup.export.instruments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.Snapshots;
import dev.holdup.export.instruments.Family.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MetricsPageTest {
  @Test
  void everySeriesIsListedWithItsTypeLabelsAndOtlpName() throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of("../docs/reference/metrics.md")).stream()
            .filter(line -> line.startsWith("| `holdup_"))
            .toList();
    assertThat(rows).hasSameSizeAs(Instruments.ALL);
    Snapshot snapshot =
        Snapshots.full()
            .withIncidents(
                List.of(),
                List.of(
                    new IncidentSeries("", "slots", Kind.SEMAPHORE, "com.acme.Client.call", 3, 5)));
    for (int i = 0; i < rows.size(); i++) {
      Family family = Instruments.ALL.get(i).read(snapshot);
      String type = family.type().name().toLowerCase(Locale.ROOT);
      assertThat(rows.get(i))
          .startsWith(
              "| `%s` | `%s` | %s |".formatted(family.prometheusName(), family.name(), type));
      Point point = family.points().get(0);
      for (String label : point.labels().keySet()) {
        if (!Set.of("lock", "kind").contains(label)) {
          assertThat(rows.get(i)).contains('`' + label + '`');
        }
      }
    }
  }
}
