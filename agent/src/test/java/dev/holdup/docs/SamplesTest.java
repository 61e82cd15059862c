package dev.holdup.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The manual's {@code text} blocks have the words and the layout that the product prints. When this
 * fails, run the product and paste its output again. Output of other programs takes another fence.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SamplesTest {
  private static final String SAMPLE =
      """
      holdup: incident 2 began at 2027-01-02T03:24:55Z: 13 threads wait for shop.Payments.bulkhead,
      which has refused 400 callers in the ...
        after 5.4 s: 13 waiting at the peak, 1000 refused, 2 min of waiting in all
      holdup: deadlock (confirmed) on hikari:orders at shop.Orders.place(Orders.java:7): ...
        "Test worker" waits for hikari:orders:
          at java.lang.Thread.sleep(Native Method)
          ... 12 more
      """;

  /** Their blocks are a line's template and a query. */
  private static final List<Path> NOT_OUTPUT =
      List.of(
          Repository.ROOT.resolve("docs/reference/report.md"),
          Repository.ROOT.resolve("docs/reference/tracing.md"));

  private final LogLayouts layouts = new LogLayouts();
  private final Phrases phrases;

  SamplesTest() throws IOException {
    Set<String> literals = new HashSet<>();
    for (String folder :
        List.of(
            "agent/src/main",
            "agent/src/entry",
            "integrations/junit/src/main",
            "integrations/micrometer/src/main")) {
      for (Path source : Repository.files(Repository.ROOT.resolve(folder), ".java")) {
        literals.addAll(Phrases.literals(source));
      }
    }
    Stream.of(FindingType.values()).map(FindingType::label).forEach(literals::add);
    Stream.of(Confidence.values()).map(Confidence::label).forEach(literals::add);
    Stream.of(Kind.values()).map(Kind::label).forEach(literals::add);
    Stream.of(Incident.Cause.values()).map(Incident.Cause::label).forEach(literals::add);
    phrases = new Phrases(literals);
  }

  @Test
  void everySampleIsWhatTheProductPrints() throws IOException {
    List<Path> pages = new ArrayList<>(Repository.files(Repository.ROOT.resolve("docs"), ".md"));
    pages.add(Repository.ROOT.resolve("README.md"));
    pages.removeAll(NOT_OUTPUT);

    int samples = 0;
    List<String> wrong = new ArrayList<>();
    for (Path page : pages) {
      for (String sample : Page.read(page).samples()) {
        samples++;
        faults(sample).forEach(fault -> wrong.add(Repository.ROOT.relativize(page) + ": " + fault));
      }
    }
    assertThat(samples).isGreaterThanOrEqualTo(FindingType.values().length);
    assertThat(wrong).isEmpty();
  }

  @Test
  void aSampleMayBeWrappedAndCut() {
    assertThat(faults(SAMPLE)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          which has refused   | which has denied    | wording
          waiting at the peak | waiting at peak     | wording
          of waiting in all   | of waiting in total | wording
          callers in the ...  | callers during ...  | wording
          deadlock (confirmed)| deadlock [confirmed]| layout
          on hikari:orders at | at hikari:orders on | layout
          55Z: 13             | 55Z, 13             | layout
          """)
  void aChangedSampleFails(String printed, String changed, String fault) {
    assertThat(faults(SAMPLE.replace(printed, changed))).anyMatch(one -> one.startsWith(fault));
  }

  private List<String> faults(String sample) {
    return Stream.concat(
            phrases.unknown(sample).stream().map(words -> "wording, near: " + words),
            layouts.unknown(sample).stream().map(message -> "layout of: " + message))
        .toList();
  }
}
