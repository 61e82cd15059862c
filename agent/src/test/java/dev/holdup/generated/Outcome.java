package dev.holdup.generated;

import dev.holdup.testkit.Scrape;
import java.util.ArrayList;
import java.util.List;
import programs.generated.Program;
import programs.generated.Truth;

/**
 * Compares what one program really did with what the agent said about it.
 *
 * @param metrics the series of this program's semaphore only
 */
record Outcome(Source source, Truth truth, List<Finding> findings, Scrape metrics) {
  /** The ledger times a hold from just after the acquire to just before the release. */
  private static final long ABOUT_LEAK_MILLIS = Batch.LEAK_MILLIS * 9 / 10;

  Choices choices() {
    return source.choices();
  }

  /** Whether the program did what it was generated to do. If not, the test is at fault. */
  boolean ranAsPlanned() {
    Fault fault = choices().fault();
    return truth.acquisitions() >= Program.FEWEST_ACQUISITIONS
        && (truth.leaked() > 0) == fault.leaks()
        && (truth.surplus() > 0) == fault.releasesExtra()
        && truth.available() == choices().limit() - truth.leaked() + truth.surplus();
  }

  /** The findings of a correct program that nothing in its true history excuses. */
  List<Finding> falseFindings() {
    return choices().faulty() ? List.of() : findings.stream().filter(f -> !excused(f)).toList();
  }

  private boolean excused(Finding finding) {
    return !finding.confirmed()
        && switch (finding.type()) {
          case Fault.LEAK ->
              truth.longestMillis() >= ABOUT_LEAK_MILLIS || source.swapsPermitsInACall();
          case Fault.EXTRA -> olderPermitCameLate();
          default -> false;
        };
  }

  private boolean olderPermitCameLate() {
    return truth.longestEarlyMillis() >= ABOUT_LEAK_MILLIS;
  }

  /** The metrics of a correct program that differ from the truth. */
  List<String> wrongMetrics() {
    List<String> wrong = new ArrayList<>();
    if (choices().faulty()) {
      return wrong;
    }
    if (!olderPermitCameLate()) {
      compare("holdup_unmatched_releases_total", 0, wrong);
    }
    if (!choices().attached()) {
      compare("holdup_acquisitions_total", truth.acquisitions(), wrong);
      compare("holdup_permits_used", 0, wrong);
    }
    return wrong;
  }

  private void compare(String metric, long expected, List<String> wrong) {
    long actual = Math.round(metrics.sum(metric));
    if (actual != expected) {
      wrong.add("%s is %s, not %s".formatted(metric, actual, expected));
    }
  }

  /** Whether a finding of the right type has a guilty line as its site or among its candidates. */
  boolean named() {
    return findings.stream()
        .anyMatch(one -> rightType(one) && (guilty(one.place()) || guiltyCandidate(one)));
  }

  boolean guiltyCandidate(Finding finding) {
    return rightType(finding) && finding.candidates().stream().anyMatch(this::guilty);
  }

  /**
   * The confirmed findings of a faulty program that have the wrong type or an innocent site. A
   * guilty candidate does not make up for the site, which is what logs and alerts show.
   */
  List<Finding> wronglyConfirmed() {
    return findings.stream()
        .filter(one -> choices().faulty() && one.confirmed())
        .filter(one -> !rightType(one) || Blame.of(one.place(), source) == Blame.INNOCENT)
        .toList();
  }

  private boolean rightType(Finding finding) {
    return finding.type().equals(choices().fault().type);
  }

  private boolean guilty(Finding.Place place) {
    return Blame.of(place, source) == Blame.GUILTY;
  }

  /** Everything that is wrong, in words. */
  List<String> complaints() {
    List<String> complaints = new ArrayList<>(wrongMetrics());
    if (!ranAsPlanned()) {
      complaints.add("did not run as planned");
    }
    if (!falseFindings().isEmpty()) {
      complaints.add("false finding");
    }
    if (choices().faulty() && !named()) {
      complaints.add("not named");
    }
    if (!wronglyConfirmed().isEmpty()) {
      complaints.add("innocent confirmed");
    }
    return complaints;
  }
}
