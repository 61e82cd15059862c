package dev.holdup.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Scrape;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import programs.generated.Truth;

/** Checks the judge of the generated programs, so that a wrong agent cannot pass unnoticed. */
class OutcomeTest {
  private static final int SHARED = 1;
  private static final int GUILTY = 2;
  private static final int INNOCENT = 3;
  private static final Choices CORRECT = Choices.of(0);
  private static final Choices LEAKY =
      IntStream.range(0, 100)
          .mapToObj(Choices::of)
          .filter(choices -> choices.fault().leaks())
          .findFirst()
          .orElseThrow();

  @Test
  void aFaultIsNamedByItsSiteOrByTheCallerOfASharedLine() {
    assertThat(leaky(finding(Fault.LEAK, true, at(GUILTY)))).isEmpty();
    assertThat(leaky(finding(Fault.LEAK, true, at(SHARED, GUILTY)))).isEmpty();
    assertThat(leaky(finding(Fault.LEAK, true, at(SHARED)))).containsExactly("not named");
  }

  @Test
  void anInnocentLineOrTheWrongTypeMustNotBeConfirmed() {
    for (Finding wrong :
        List.of(
            finding(Fault.LEAK, true, at(SHARED, INNOCENT)),
            finding(Fault.LEAK, true, at(INNOCENT, GUILTY)),
            finding(Fault.EXTRA, true, at(GUILTY)))) {
      assertThat(leaky(wrong)).containsExactly("not named", "innocent confirmed");
    }
  }

  @Test
  void aCandidateNamesAFaultButDoesNotExcuseAConfirmedSite() {
    assertThat(leaky(finding(Fault.LEAK, false, at(INNOCENT), at(GUILTY)))).isEmpty();
    assertThat(leaky(finding(Fault.LEAK, true, at(INNOCENT), at(GUILTY))))
        .containsExactly("innocent confirmed");
  }

  @Test
  void onlyALongHoldExcusesAFindingAndOnlyASuspectedLeak() {
    Finding suspected = finding(Fault.LEAK, false, at(INNOCENT));
    assertThat(correct(100, 50, suspected)).containsExactly("false finding");
    assertThat(correct(Batch.LEAK_MILLIS, 50, suspected)).isEmpty();
    assertThat(correct(Batch.LEAK_MILLIS, 50, finding(Fault.LEAK, true, at(INNOCENT))))
        .containsExactly("false finding");
    assertThat(correct(Batch.LEAK_MILLIS, 50, finding(Fault.EXTRA, false, at(INNOCENT))))
        .containsExactly("false finding");
  }

  @Test
  void acquisitionsMustBeCountedExactly() {
    assertThat(correct(100, 50)).isEmpty();
    assertThat(correct(100, 49)).containsExactly("holdup_acquisitions_total is 49, not 50");
  }

  private static List<String> leaky(Finding finding) {
    Source source = new Source(LEAKY, List.of(Source.SHARED, Source.GUILTY, ""));
    Truth truth = new Truth(50, 1, 0, LEAKY.limit() - 1L, 100, 0);
    return new Outcome(source, truth, List.of(finding), new Scrape("")).complaints();
  }

  /** The complaints about a correct program that made 50 acquisitions. */
  private static List<String> correct(long longestMillis, int counted, Finding... findings) {
    Truth truth = new Truth(50, 0, 0, CORRECT.limit(), longestMillis, 0);
    Scrape metrics = new Scrape("holdup_acquisitions_total " + counted);
    return new Outcome(new Source(CORRECT, List.of()), truth, List.of(findings), metrics)
        .complaints();
  }

  private static Finding finding(
      String type, boolean confirmed, Finding.Place place, Finding.Place... candidates) {
    return new Finding(type, "lock", confirmed, true, "", place, List.of(candidates));
  }

  /** A stack through these lines of the leaky program, with the first as its site. */
  private static Finding.Place at(int... lines) {
    List<String> stack =
        IntStream.of(lines)
            .mapToObj(
                line -> "generated.Seed%1$s.call(Seed%1$s.java:%2$s)".formatted(LEAKY.seed(), line))
            .toList();
    return new Finding.Place(stack.get(0), stack);
  }
}
