package sample.trial;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import sample.RunningSample;
import sample.scene.Scene;

/**
 * What each setup costs the sample, against a plain JVM.
 *
 * <p>A machine's speed drifts by more than the differences sought. So the JVMs take short turns,
 * and a ratio is the median of the rounds' own ratios.
 */
public final class Cost {
  private static final String SETUPS =
      System.getProperty("cost.setups", "plain-again,holdup,jfr,async-profiler");
  private static final Path JDK =
      Path.of(System.getProperty("cost.jdk", RunningSample.THIS_JDK.toString()));
  private static final int STARTS = Integer.getInteger("cost.starts", 9);
  private static final int WARM_UP = Integer.getInteger("cost.warmup", 30);
  private static final int ROUNDS = Integer.getInteger("cost.rounds", 60);
  private static final Duration IDLE = Duration.ofSeconds(Integer.getInteger("cost.idle", 20));
  private static final Duration LOADED = Duration.ofSeconds(10);
  private static final int ATTACHES = Integer.getInteger("cost.attaches", 3);

  private final Random order = new Random(1);
  private final List<Contender> contenders;
  private final Contender plain;

  private Cost(List<Contender> contenders) {
    this.contenders = contenders;
    this.plain = contenders.get(0);
  }

  public static void main(String[] arguments) throws Exception {
    System.setProperty("http.maxConnections", Integer.toString(Slice.CLIENTS));
    List<Setup> setups =
        Stream.of(("plain," + SETUPS).split(",", -1)).map(Setup::named).distinct().toList();
    Path scratch = Files.createTempDirectory("holdup-cost");
    List<Contender> all = setups.stream().map(one -> new Contender(one, JDK, scratch)).toList();
    try {
      Cost cost = new Cost(all);
      System.out.printf(
          "%s, %d cores. Medians; in brackets, the middle half of the rounds' ratios.%n",
          JDK, Runtime.getRuntime().availableProcessors());
      if (STARTS > 0) {
        cost.startUp();
        cost.saturation();
        cost.idleAndMemory();
      }
      cost.attach();
    } finally {
      for (Contender contender : all) {
        contender.close();
      }
      FileSystemUtils.deleteRecursively(scratch);
    }
  }

  private void startUp() throws Exception {
    for (int round = 0; round < STARTS; round++) {
      for (Contender contender : shuffled()) {
        contender.restart();
        contender.settle();
      }
    }
    compare("Start-up", "%.2f s", one -> new Paired(plain.startSeconds, one.startSeconds));
  }

  private void saturation() throws Exception {
    Map<Contender, Saturation.Turns> turns = new HashMap<>();
    try (Saturation saturation = new Saturation()) {
      saturation.warmUp(plain, WARM_UP);
      for (Contender contender : others()) {
        saturation.warmUp(contender, WARM_UP);
        turns.put(contender, saturation.alternate(plain, contender, ROUNDS));
      }
    }
    compare(
        "Time per request at saturation", "%.0f us", one -> turns.get(one).of(Slice::perRequest));
    compare(
        "The sample's CPU per request", "%.0f us", one -> turns.get(one).of(Slice::cpuPerRequest));
    compare("p99 latency", "%.0f us", one -> turns.get(one).of(Slice::p99));
  }

  private void idleAndMemory() throws Exception {
    Thread.sleep(IDLE.toMillis() / 2); // until the compilers have nothing left to do
    List<Duration> before = contenders.stream().map(one -> one.sample().cpu()).toList();
    Thread.sleep(IDLE.toMillis());
    System.out.printf("%nIdle CPU, of one core%n");
    for (int i = 0; i < contenders.size(); i++) {
      Duration used = contenders.get(i).sample().cpu().minus(before.get(i));
      row(contenders.get(i), "%.2f %%".formatted(100.0 * used.toNanos() / IDLE.toNanos()), "");
    }
    System.out.printf("%nResident memory, with a pre-touched heap of 512 MB%n");
    long base = plain.sample().residentBytes();
    for (Contender contender : contenders) {
      long bytes = contender.sample().residentBytes();
      row(contender, "%.0f MB".formatted(bytes / 1e6), "%+.0f MB".formatted((bytes - base) / 1e6));
    }
  }

  /** Each gets a JVM of its own: whichever came first would leave the other one recompiling. */
  private void attach() throws Exception {
    for (Contender contender : contenders) {
      contender.close();
    }
    for (boolean loaded : new boolean[] {false, true}) {
      System.out.printf(
          "%nAttaching to a plain JVM %s, and the longest pause%n",
          loaded ? "under healthy load" : "at rest");
      for (int round = 0; round < ATTACHES; round++) {
        RunningSample recorded = target(loaded);
        print("jcmd JFR.start", plain.time(() -> recorded.jcmd("JFR.start")));
        RunningSample watched = target(loaded);
        print("holdup attach", plain.time(watched::attach));
        print("holdup detach", plain.time(watched::detach));
      }
    }
  }

  private RunningSample target(boolean loaded) throws Exception {
    plain.restart();
    if (loaded) {
      plain.sample().remote().play(Scene.HEALTHY, Duration.ofMinutes(5));
      Thread.sleep(LOADED.toMillis());
    } else {
      plain.settle();
    }
    return plain.sample();
  }

  private static void print(String command, Contender.Timing timing) {
    System.out.printf(
        "  %-15s %8.2f s  %.0f ms%n", command, timing.seconds(), timing.longestPauseMillis());
  }

  private List<Contender> shuffled() {
    List<Contender> turns = new ArrayList<>(contenders);
    Collections.shuffle(turns, order);
    return turns;
  }

  private List<Contender> others() {
    return contenders.subList(1, contenders.size());
  }

  private void compare(String title, String format, Function<Contender, Paired> figures) {
    System.out.printf("%n%s%n", title);
    for (Contender contender : others()) {
      Paired paired = figures.apply(contender);
      row(contender, format.formatted(paired.ownMedian()), paired.againstPlain(format));
    }
  }

  private void row(Contender contender, String value, String againstPlain) {
    System.out.printf(
        "  %-15s %10s  %s%n", contender.setup.id(), value, contender == plain ? "" : againstPlain);
  }
}
