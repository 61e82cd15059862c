package sample.tour;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import sample.scene.Scene;

/**
 * The demo. Its arguments are the agent's jar, the sample's jar and the sample's source folder; its
 * settings are the system properties {@code demo.scene}, {@code demo.keep} and {@code demo.port}.
 */
public final class Tour {
  private static final Duration SCENE = Duration.ofMillis(2500);
  private static final Duration KEPT_SCENE = Duration.ofSeconds(30);
  private static final Duration SPANS_ARRIVE = Duration.ofSeconds(15);
  private static final Duration INCIDENTS_END = Duration.ofSeconds(15);

  private final Page page;
  private final TraceReceiver traces;
  private final Remote remote;

  Tour(Page page, TraceReceiver traces, Remote remote) {
    this.page = page;
    this.traces = traces;
    this.remote = remote;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Path log = Path.of(arguments[1]).resolveSibling("demo.log");
    try {
      if (run(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]), log)) {
        return;
      }
    } catch (IllegalArgumentException badSetting) {
      System.err.println(badSetting.getMessage());
    } catch (IOException failure) {
      System.err.printf(
          "The tour stopped: %s%nThe sample's output is in %s%n", failure.getMessage(), log);
    }
    System.exit(1);
  }

  private static boolean run(Path agent, Path sample, Path sources, Path log)
      throws IOException, InterruptedException {
    List<Scene> scenes = Scene.listed(System.getProperty("demo.scene", "all"));
    String port = System.getProperty("demo.port", "0");
    if (scenes.isEmpty()) {
      throw new IllegalArgumentException("demo.scene names no scene");
    }
    if (!port.matches("\\d{1,5}")) {
      throw new IllegalArgumentException("demo.port must be a port number, not '" + port + "'");
    }
    Page page = new Page(System.out, sources);
    page.line(
        "Starting a Spring Boot shop under Holdup, with leak=%s,stall=%s ...",
        SampleProcess.LEAK, SampleProcess.STALL);
    try (TraceReceiver traces = new TraceReceiver();
        SampleProcess process =
            new SampleProcess(agent, sample, Integer.parseInt(port), traces.url(), log)) {
      Remote remote = process.awaitReady();
      page.line("  Live page  %s/", Remote.url(remote.agentPort()));
      page.line("  Shop       %s/scenes (pid %s)", Remote.url(remote.shopPort()), process.pid());
      page.line("  Its log    %s", Path.of("").toAbsolutePath().relativize(log.toAbsolutePath()));
      Tour tour = new Tour(page, traces, remote);
      boolean agreed = tour.show(scenes);
      if (Boolean.getBoolean("demo.keep")) {
        tour.keepPlaying(scenes);
      }
      return agreed;
    }
  }

  /** Shows each scene once, and tells whether the agent and the clients agreed throughout. */
  boolean show(List<Scene> scenes) throws IOException, InterruptedException {
    Set<String> disagreements = new LinkedHashSet<>();
    for (int i = 0; i < scenes.size(); i++) {
      page.heading(scenes.get(i), i + 1, scenes.size());
      disagreements.addAll(show(scenes.get(i)));
    }
    page.incidents(incidentsOnceOver());
    page.line("%n%s", "=".repeat(Page.WIDTH));
    if (disagreements.isEmpty()) {
      page.line(
          "The agent and the clients agree on every count marked =, and no finding is false or missing.");
    } else {
      page.line("The agent and the clients DISAGREE:");
      disagreements.forEach(one -> page.paragraph("  ", one));
    }
    return disagreements.isEmpty();
  }

  private List<String> show(Scene scene) throws IOException, InterruptedException {
    traces.clear();
    Visit visit = Visit.to(remote, scene, SCENE);
    page.visit(visit);
    List<String> disagreements = new ArrayList<>(visit.disagreements());
    if (scene == Scene.BULKHEAD) {
      Optional<RefusedTrace> trace = traces.refusedAt(visit.script().lock(), SPANS_ARRIVE);
      trace.ifPresentOrElse(
          page::trace, () -> disagreements.add("no refused request's trace has a holdup.wait"));
    }
    return disagreements;
  }

  /** The agent ends an incident a few seconds after its stall has gone. */
  private List<Incident> incidentsOnceOver() throws IOException, InterruptedException {
    long start = System.nanoTime();
    List<Incident> incidents = remote.report().incidents();
    while (incidents.stream().anyMatch(Incident::isOpen)
        && System.nanoTime() - start < INCIDENTS_END.toNanos()) {
      Thread.sleep(250);
      incidents = remote.report().incidents();
    }
    return incidents;
  }

  private void keepPlaying(List<Scene> scenes) throws IOException, InterruptedException {
    page.line("%nStill running: watch %s/, and end with Ctrl-C.", Remote.url(remote.agentPort()));
    while (!Thread.interrupted()) {
      for (Scene scene : scenes) {
        page.line("  %-14s %s", scene.id(), scene.title());
        remote.play(scene, KEPT_SCENE);
        Thread.sleep(KEPT_SCENE.toMillis());
      }
    }
  }
}
