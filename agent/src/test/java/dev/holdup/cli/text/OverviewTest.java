package dev.holdup.cli.text;

import static dev.holdup.export.Snapshots.AWKWARD;
import static dev.holdup.export.Snapshots.SITE;
import static dev.holdup.export.Snapshots.STARTED;
import static dev.holdup.export.Snapshots.histogram;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Party;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.Snapshots;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewTest {
  private static Snapshot at(int second, LockSnapshot... locks) {
    Snapshot plain = Snapshots.of(List.of(locks), List.of());
    return new Snapshot(
        STARTED.plusSeconds(second),
        STARTED,
        List.of(),
        plain.locks(),
        List.of(),
        List.of(),
        Set.of(),
        plain.health());
  }

  /** An emptied semaphore. Of its waiters, all of the same age, two at most are listed. */
  private static LockSnapshot lock(
      String name, long acquisitions, Histogram waits, int waiters, double age) {
    return new LockSnapshot(
        name,
        Kind.SEMAPHORE,
        false,
        acquisitions,
        Map.of(),
        0,
        waits,
        histogram(0, 0, 0),
        waiters,
        age,
        0,
        Map.of(),
        new Permits(20, 0, 20, 1, 0, 0, 0, true, true),
        List.of(),
        Collections.nCopies(Math.min(2, waiters), new Party("http", age, SITE, "", 1)),
        new LockSnapshot.Present(0, waiters * age, waits.sumSeconds() + waiters * age, 0));
  }

  private static String squeezed(String line) {
    return line.replaceAll(" +", " ");
  }

  @Test
  void figuresAreThoseOfTheIntervalAndTheWorstLockIsFirst() {
    LockSnapshot past = lock("past", 10, histogram(8, 10, 500), 0, 0);
    Snapshot before = at(100, past, lock("busy", 1000, histogram(3, 100, 4), 0, 0));
    Snapshot now = at(102, past, lock("busy", 1200, histogram(3, 150, 5.5), 0, 0));
    List<String> lines = Overview.PLAIN.of("7 (shop.jar)", before, now, true);
    assertThat(lines.get(0)).contains("7 (shop.jar)", "last 2s");
    assertThat(squeezed(lines.get(2))).isEqualTo("busy 750ms 0 25% <50ms - 20/~20");
    assertThat(squeezed(lines.get(4))).isEqualTo("past 0s 0 - - - 20/~20");
  }

  @Test
  void waitsThatNeverEndCountAsTheyGo() {
    Snapshot before = at(100, lock("stuck", 0, histogram(0, 0, 0), 180, 30));
    Snapshot now = at(101, lock("stuck", 0, histogram(0, 0, 0), 180, 31));
    List<String> lines = Overview.PLAIN.of("7", before, now, false);
    assertThat(squeezed(lines.get(2))).startsWith("stuck 180s 180 ");
    assertThat(lines.get(3)).isEqualTo("  empty, holders unknown");
  }

  @Test
  void aSemaphoreThatWasOnlyEverSeenEmptyHasNoLimitToShow() {
    assertThat(Figures.permits(new Permits(0, 0, 0, 1, 0, 0, 0, true, true))).isEqualTo("?/?");
  }

  @Test
  void aLongWaitIsNotCountedAgainWhenItEnds() {
    Snapshot before = at(100, lock("freed", 0, histogram(10, 0, 0), 1, 30));
    Snapshot now = at(101, lock("freed", 1, histogram(10, 1, 30.5), 0, 0));
    assertThat(LockRow.between(before, now).get(0).waitingPerSecond()).isEqualTo(0.5);
  }

  @Test
  void interruptsAreAttemptsButNoRefusals() {
    LockSnapshot untouched = lock("permits", 0, histogram(0, 0, 0), 0, 0);
    Snapshot now = at(1, Snapshots.limit("permits"));
    assertThat(LockRow.between(at(0, untouched), now).get(0).attempts()).isEqualTo(1200 + 35 + 1);
    assertThat(Overview.PLAIN.of("7", at(0, untouched), now, false).get(3))
        .startsWith("  35 refused; ");
    assertThat(TextReport.of("7", now, false))
        .anyMatch(line -> line.startsWith("  acquisitions 1200, refused 35, interrupted 1, "));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1.5s waited and 12 refused in the last minute",
    "600, 3.8s waited and 35 refused since the start"
  })
  void theTotalsOfALockThatComesIntoViewAreNotTakenForTheIntervals(int seconds, String figures) {
    Snapshot now = at(100 + seconds, Snapshots.limit("back"));
    List<String> lines = Overview.PLAIN.of("7", at(100), now, false);
    assertThat(squeezed(lines.get(2))).isEqualTo("back ? 6 - - - 17/~20");
    assertThat(lines.get(3)).startsWith("  just listed: " + figures + "; held ");
  }

  @Test
  void findingsAreAboveTheTableAndOnlyActiveOnes() {
    assertThat(String.join("\n", Overview.PLAIN.of("7", null, Snapshots.full(), false)))
        .containsSubsequence(
            "permit_leak (confirmed) on " + Snapshots.BULKHEAD,
            "at " + SITE,
            "long_hold (suspected)",
            "held 62s by http-7 at Client.call:60")
        .doesNotContain("unmatched_release");
  }

  @ParameterizedTest
  @CsvSource({"80, 23", "200, 50", "40, 10", "10, 3"})
  void itFitsTheWindowWhateverTheNames(int width, int height) {
    List<LockSnapshot> locks =
        IntStream.range(0, 40).mapToObj(i -> Snapshots.limit(AWKWARD.repeat(i) + i)).toList();
    Snapshot crowded = Snapshots.of(locks, Collections.nCopies(30, Snapshots.deadlock()));
    assertThat(new Overview(width, height, false).of(AWKWARD.repeat(9), null, crowded, false))
        .hasSizeLessThanOrEqualTo(height)
        .allMatch(
            line -> line.length() <= width && line.chars().noneMatch(Character::isISOControl));
  }

  @Test
  void aLongNameKeepsItsEndAndWideCharactersKeepTheColumns() {
    LockSnapshot named = Snapshots.limit("com.acme.payments.gateway.client.支払.bulkhead");
    String row = new Overview(80, 24, false).of("7", null, at(1, named), false).get(2);
    assertThat(row).startsWith("..").contains("支払.bulkhead ").hasSize(78);
  }

  @Test
  void inAPipeNothingIsCutAndTheFiguresStayInLine() {
    String name = "com.acme.payments.gateway.client.PaymentGatewayClient.bulkhead";
    String longest = "x".repeat(250);
    Snapshot now = at(1, Snapshots.limit(name), Snapshots.limit("short"), Snapshots.limit(longest));
    List<String> lines = Overview.PLAIN.of(longest, null, now, false);
    assertThat(lines).noneMatch(line -> line.contains(".."));
    assertThat(lines.get(0)).startsWith(longest);
    assertThat(lines.get(2)).startsWith(name).hasSameSizeAs(lines.get(1));
    assertThat(lines.get(4)).startsWith("short").hasSameSizeAs(lines.get(1));
    assertThat(lines.get(6)).startsWith(longest + " ");
    assertThat(TextReport.of("7", now, false))
        .contains(lines.get(1))
        .noneMatch(line -> line.startsWith(".."));
  }

  @Test
  void locksThatMadeNobodyWaitAreOnlyCountedUnlessAFindingIsAboutThem() {
    Histogram none = histogram(0, 0, 0);
    List<LockSnapshot> locks =
        List.of(
            lock("quiet-1", 9, none, 0, 0),
            lock("quiet-2", 9, none, 0, 0),
            lock("awaited", 0, none, 1, 0),
            lock(Snapshots.BULKHEAD, 9, none, 0, 0));
    Snapshot now = Snapshots.of(locks, List.of(Snapshots.leak(1, true)));
    for (List<String> lines :
        List.of(Overview.PLAIN.of("7", null, now, false), TextReport.of("7", now, false))) {
      assertThat(lines)
          .noneMatch(line -> line.contains("quiet"))
          .anyMatch(line -> line.startsWith("awaited "))
          .anyMatch(line -> line.startsWith(Snapshots.BULKHEAD + " "))
          .contains("Left out: 2 locks with no waiting, which --all lists.");
    }
    assertThat(TextReport.of("7", now, true))
        .contains("quiet-1 (semaphore)")
        .noneMatch(line -> line.startsWith("Left out"));
  }

  @Test
  void theReportNamesTheCodeThatWasSkipped() {
    Snapshot plain = at(1);
    Health.Reading health = new Health.Reading("1", Map.of(), List.of("com.acme.Big.run: too big"));
    Snapshot skipping =
        new Snapshot(
            plain.time(),
            plain.started(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Set.of(),
            health);
    assertThat(TextReport.of("7", skipping, false)).endsWith("  com.acme.Big.run: too big");
    assertThat(TextReport.of("7", plain, false)).noneMatch(line -> line.contains("unchanged"));
  }

  @Test
  void waitingBeforeTheIntervalEarnsNoRow() {
    LockSnapshot past = lock("past", 10, histogram(8, 10, 500), 0, 0);
    assertThat(Overview.PLAIN.of("7", at(100, past), at(101, past), false))
        .noneMatch(line -> line.contains("past"))
        .anyMatch(line -> line.startsWith("No thread had to wait"));
  }

  @Test
  void colourIsOnlyAdded() {
    List<String> coloured = new Overview(80, 99, true).of("7", null, Snapshots.full(), false);
    List<String> plain = new Overview(80, 99, false).of("7", null, Snapshots.full(), false);
    assertThat(coloured)
        .isNotEqualTo(plain)
        .map(line -> line.replaceAll("\033\\[[\\d;]+m", ""))
        .isEqualTo(plain);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0s",
    "0.00001, 10us",
    "0.0009999, 1ms",
    "0.0025, 2.5ms",
    "0.9999, 1s",
    "2.5, 2.5s",
    "60, 60s",
    "600, 10min",
    "86400, 24h"
  })
  void timesAreShort(double seconds, String text) {
    assertThat(Figures.time(seconds)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"-3, -3", "9999, 9999", "10000, 10k", "1500000, 1.5M", "2147483647, 2.1G"})
  void countsAreShort(long count, String text) {
    assertThat(Figures.count(count)).isEqualTo(text);
  }
}
