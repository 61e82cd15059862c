package dev.holdup.generated;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.core.EventProcessor;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.nop.NOPServiceProvider;
import programs.generated.Programs;
import programs.generated.Truth;
import reactor.core.publisher.Mono;

/** Programs that are compiled together and run side by side in one child JVM. */
record Batch(List<Source> sources, boolean attached) {
  static final long LEAK_MILLIS = 2_000;

  private static final int LARGEST = 36;
  private static final String OPTIONS = "leak=" + LEAK_MILLIS + "ms,export=all,max-locks=200";
  private static final Path FOLDER =
      Launch.locationOf(Batch.class).resolveSibling("generated-programs");
  private static final Path CLASSES = FOLDER.resolve("classes");
  private static final List<Path> LIBRARIES =
      Stream.of(
              Programs.class,
              Bulkhead.class,
              EventProcessor.class,
              Logger.class,
              NOPServiceProvider.class,
              Mono.class,
              Publisher.class)
          .map(Launch::locationOf)
          .toList();

  /**
   * What a batch came to.
   *
   * @param strays findings about none of its programs
   */
  record Result(List<Outcome> outcomes, List<Finding> strays) {}

  /** Divides programs into batches of about the same size; the longer, attached ones come first. */
  static List<Batch> of(List<Source> sources) {
    List<Batch> batches = new ArrayList<>();
    for (boolean attached : List.of(true, false)) {
      List<Source> alike =
          sources.stream().filter(one -> one.choices().attached() == attached).toList();
      int count = (alike.size() + LARGEST - 1) / LARGEST;
      for (int i = 0; i < count; i++) {
        List<Source> part = alike.subList(alike.size() * i / count, alike.size() * (i + 1) / count);
        batches.add(new Batch(part, attached));
      }
    }
    return batches;
  }

  static Path fileOf(Source source) {
    return FOLDER.resolve(source.name() + ".java");
  }

  Result run() throws IOException, InterruptedException {
    compile();
    Launch launch =
        Launch.command(Programs.class.getName(), "" + LEAK_MILLIS, "" + attached)
            .flags("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m")
            .classPath(CLASSES)
            .classPath(LIBRARIES.toArray(Path[]::new));
    sources.forEach(source -> launch.arguments(Source.PACKAGE + "." + source.name()));
    try (Child child = (attached ? launch.withoutAgent() : launch.options(OPTIONS)).start()) {
      if (attached) {
        child.runTo("loaded");
        Cli.attach(child, OPTIONS);
      }
      String[] truths = child.runTo("settled").split(" ", -1);
      return sort(truths, child.findings().stream().map(Finding::of).toList(), child.metrics());
    }
  }

  private void compile() throws IOException {
    Files.createDirectories(CLASSES);
    String classPath = LIBRARIES.stream().map(Path::toString).collect(joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-d", CLASSES.toString(), "-cp", classPath));
    for (Source source : sources) {
      arguments.add(Files.write(fileOf(source), source.lines()).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as("%s", messages.toString(Charset.defaultCharset())).isZero();
  }

  /** Gives each program its own truth, findings and series. */
  private Result sort(String[] truths, List<Finding> findings, Scrape metrics) {
    List<Outcome> outcomes = new ArrayList<>();
    List<Finding> strays = new ArrayList<>(findings);
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      Optional<Long> seed = Optional.of(source.choices().seed());
      List<Finding> own = findings.stream().filter(one -> one.seed().equals(seed)).toList();
      strays.removeAll(own);
      String series =
          metrics
              .text()
              .lines()
              .filter(line -> line.contains("kind=\"semaphore\"") && line.contains(source.name()))
              .filter(line -> Source.seedIn(line).equals(seed))
              .collect(joining("\n"));
      outcomes.add(new Outcome(source, Truth.parse(truths[i]), own, new Scrape(series)));
    }
    return new Result(outcomes, strays);
  }
}
