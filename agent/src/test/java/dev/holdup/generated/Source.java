package dev.holdup.generated;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import programs.generated.Load;

/** The text of one generated program. Comments in it mark the lines that a finding may name. */
record Source(Choices choices, List<String> lines) {
  static final String PACKAGE = "generated";

  /**
   * Ends a line that took a leaked permit, or that made a release too many or the one it repeats.
   */
  static final String GUILTY = " // guilty";

  /** Ends a line that acquires or releases for every path, so that its caller decides. */
  static final String SHARED = " // shared";

  private static final Pattern NAME = Pattern.compile("\\bSeed(\\d+)");

  private static final String HEAD =
      """
      // %s
      package %s;

      import io.github.resilience4j.bulkhead.*;
      import java.time.Duration;
      import java.util.List;
      import java.util.concurrent.*;
      import java.util.function.IntConsumer;
      import programs.Stage;
      import programs.generated.*;
      import programs.generated.Ledger.Ticket;
      import reactor.core.publisher.Mono;
      import reactor.core.scheduler.Schedulers;

      public final class %s extends Program {
      public %3$s(Timeline timeline) {
      super(timeline, %sL, %s, %s, %s);
      }

      @Override
      protected List<Stage.Work> paths() {
      return List.of(%s);
      }

      """;

  static Source of(long seed) {
    Choices choices = Choices.of(seed);
    int paths = choices.flows().size();
    StringBuilder text =
        new StringBuilder(
            HEAD.formatted(
                choices.describe(),
                PACKAGE,
                name(seed),
                seed,
                choices.limit(),
                choices.times(),
                constructor(choices.load()),
                IntStream.range(0, paths).mapToObj(i -> "this::call" + i).collect(joining(", "))));
    text.append(new GateCode(choices).members(name(seed)));
    SplittableRandom random = new SplittableRandom(seed).split();
    for (int path = 0; path < paths; path++) {
      text.append(new PathCode(choices, path, random).write());
    }
    return new Source(choices, indent(text + "}"));
  }

  private static String constructor(Load load) {
    return "new Load(%s, Load.Mix.%s, %s, %s, %s, Shelf.Order.%s, %s)"
        .formatted(
            load.threads(),
            load.mix(),
            load.holdMillis(),
            load.paceMillis(),
            load.rests(),
            load.order(),
            load.failPercent());
  }

  private static List<String> indent(String text) {
    List<String> lines = new ArrayList<>();
    int depth = 0;
    for (String line : text.lines().toList()) {
      lines.add(line.isEmpty() ? "" : "  ".repeat(line.startsWith("}") ? depth - 1 : depth) + line);
      depth += line.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
    }
    return List.copyOf(lines);
  }

  /**
   * Whether one method takes a permit and then returns an older one, over and over. Its first calls
   * keep their permits and each later one takes and returns, which is just what a method does that
   * leaks on an early return.
   */
  boolean swapsPermitsInACall() {
    return lines.stream().anyMatch(line -> line.contains("private void step"));
  }

  /** The simple name of the class, which is also the name of its bulkhead. */
  String name() {
    return name(choices.seed());
  }

  private static String name(long seed) {
    return "Seed" + seed;
  }

  /** The seed of the first program that this lock name, series or frame mentions. */
  static Optional<Long> seedIn(String text) {
    Matcher name = NAME.matcher(text);
    return name.find() ? Optional.of(Long.valueOf(name.group(1))) : Optional.empty();
  }

  /** The numbers of the lines that end with this mark. */
  List<Integer> marked(String mark) {
    return IntStream.rangeClosed(1, lines.size())
        .filter(number -> lines.get(number - 1).endsWith(mark))
        .boxed()
        .toList();
  }
}
