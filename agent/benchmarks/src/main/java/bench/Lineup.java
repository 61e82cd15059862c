package bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say which setups a command compares, and in how many JVMs. */
final class Lineup {
  @Option(
      names = "--setups",
      split = ",",
      paramLabel = "NAME",
      description = "Any of plain, holdup, holdup-full, jfr and async-profiler.")
  List<Setup> chosen;

  @Option(
      names = "--agent",
      paramLabel = "NAME=JAR[=OPTIONS]",
      converter = Build.class,
      description = "One more setup: a build of Holdup. May be repeated.")
  List<Setup> builds = new ArrayList<>();

  @Option(names = "--jvms", description = "JVMs for each setup. An interval needs two or more.")
  int jvms;

  private final Setup base;

  /** Holdup and its peers, against a plain JVM. */
  Lineup(int jvms) {
    this(jvms, Setup.PLAIN, Setup.HOLDUP, Setup.JFR, Setup.ASYNC_PROFILER);
  }

  /** The base always runs, and the others do unless the options say otherwise. */
  Lineup(int jvms, Setup base, Setup... others) {
    this.jvms = jvms;
    this.base = base;
    chosen = new ArrayList<>(List.of(others));
  }

  static Setup named(String name) {
    return Setup.KNOWN.stream()
        .filter(setup -> setup.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new TypeConversionException(name + " is not one of " + Setup.KNOWN));
  }

  /** Reads the value of {@code --agent}. */
  static final class Build implements ITypeConverter<Setup> {
    @Override
    public Setup convert(String text) {
      String[] parts = text.split("=", 3);
      if (parts.length < 2 || !Files.isRegularFile(Path.of(parts[1]))) {
        throw new TypeConversionException(text + " is not NAME=JAR, with a jar that exists");
      }
      return new Setup(parts[0], Path.of(parts[1]), parts.length > 2 ? parts[2] : "");
    }
  }

  List<Setup> setups() {
    return Stream.of(List.of(base), chosen, builds).flatMap(List::stream).distinct().toList();
  }

  /** The setup of each JVM to start: one of each, then one of each in another order, and so on. */
  List<Setup> starts() {
    if (jvms < 1) {
      throw new IllegalArgumentException("--jvms must be 1 or more");
    }
    List<Setup> order = new ArrayList<>(setups());
    List<Setup> starts = new ArrayList<>();
    for (int i = 0; i < jvms; i++) {
      starts.addAll(order);
      Collections.rotate(order, 1);
    }
    return starts;
  }

  Table table(String title) {
    return new Table("%s. JVMs of each: %d. Intervals: 95%%".formatted(title, jvms), setups());
  }
}
