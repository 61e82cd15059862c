package dev.holdup.generated;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The outcomes of all batches, as totals and as text for whoever has to mend the agent. */
record Outcomes(List<Outcome> outcomes, List<Finding> strays) {
  static Outcomes of(List<Batch.Result> results) {
    return new Outcomes(
        results.stream()
            .flatMap(result -> result.outcomes().stream())
            .sorted(Comparator.comparingLong(outcome -> outcome.choices().seed()))
            .toList(),
        results.stream().flatMap(result -> result.strays().stream()).toList());
  }

  List<Long> seeds(Predicate<Outcome> which) {
    return outcomes.stream().filter(which).map(outcome -> outcome.choices().seed()).toList();
  }

  List<Long> faulty() {
    return seeds(outcome -> outcome.choices().faulty());
  }

  List<Long> withFalseFindings() {
    return seeds(outcome -> !outcome.falseFindings().isEmpty());
  }

  List<Long> withWrongMetrics() {
    return seeds(outcome -> !outcome.wrongMetrics().isEmpty());
  }

  List<Long> notNamed() {
    return seeds(outcome -> outcome.choices().faulty() && !outcome.named());
  }

  List<Long> wronglyConfirmed() {
    return seeds(outcome -> !outcome.wronglyConfirmed().isEmpty());
  }

  String totals() {
    Predicate<Outcome> excused =
        one -> !one.choices().faulty() && one.findings().size() > one.falseFindings().size();
    Predicate<Outcome> guiltyCandidate =
        one ->
            !one.wronglyConfirmed().isEmpty()
                && one.wronglyConfirmed().stream().allMatch(one::guiltyCandidate);
    return """
        correct: %s, with findings: %s, with wrong metrics: %s, excused as ambiguous: %s
        faulty: %s, named: %s, innocent confirmed: %s (%s of them with a guilty candidate)
        longest hold: %s ms"""
        .formatted(
            outcomes.size() - faulty().size(),
            withFalseFindings().size(),
            withWrongMetrics().size(),
            seeds(excused).size(),
            faulty().size(),
            faulty().size() - notNamed().size(),
            wronglyConfirmed().size(),
            seeds(guiltyCandidate).size(),
            outcomes.stream().mapToLong(one -> one.truth().longestMillis()).max().orElse(0));
  }

  /** A paragraph for each program about which something is wrong. */
  String failures() {
    return outcomes.stream()
        .filter(outcome -> !outcome.complaints().isEmpty())
        .map(Outcomes::describe)
        .collect(joining());
  }

  private static String describe(Outcome outcome) {
    Choices choices = outcome.choices();
    return """
        seed %s: %s
          %s
          %s
          %s%s
        %s
        """
        .formatted(
            choices.seed(),
            String.join("; ", outcome.complaints()),
            choices.describe(),
            outcome.truth(),
            Batch.fileOf(outcome.source()),
            choices.faulty() ? ", guilty lines " + outcome.source().marked(Source.GUILTY) : "",
            outcome.findings().stream().map(one -> "  " + one + "\n").collect(joining()));
  }
}
