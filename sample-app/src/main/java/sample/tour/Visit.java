package sample.tour;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sample.scene.Scene;
import sample.scene.SceneResult;

/**
 * One scene as its clients and the agent saw it.
 *
 * @param during scrapes from the scene's start to just before its reset
 * @param after the scrape after the reset, when every client has had its answer
 * @param reported the agent's stalls and findings, on any lock, just before the reset
 */
public record Visit(
    Scene scene,
    SceneResult clients,
    Metrics before,
    List<Metrics> during,
    Metrics after,
    Remote.Report reported) {

  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration PATIENCE = Duration.ofSeconds(25);

  /** Plays a scene for at least this long, and until it has shown what it is there to show. */
  public static Visit to(Remote remote, Scene scene, Duration atLeast)
      throws IOException, InterruptedException {
    Metrics before = remote.metrics();
    List<Metrics> during = new ArrayList<>();
    Duration atMost = atLeast.plus(PATIENCE);
    remote.play(scene, atMost.plus(PATIENCE)); // so that the last look comes before the reset
    long start = System.nanoTime();
    while (true) {
      SceneResult clients = remote.soFar();
      Thread.sleep(POLL.toMillis());
      Metrics now = remote.metrics();
      during.add(now);
      Visit soFar = new Visit(scene, clients, before, during, now, remote.report());
      long elapsed = System.nanoTime() - start;
      if (elapsed > atMost.toNanos() || (elapsed > atLeast.toNanos() && soFar.ripe())) {
        return new Visit(scene, remote.stop(), before, during, remote.metrics(), soFar.reported);
      }
    }
  }

  private boolean ripe() {
    return missingFindings().isEmpty() && script().ripe().test(this);
  }

  Script script() {
    return Script.of(scene);
  }

  /** How much a counter of the scene's lock rose. */
  public double increase(String selector) {
    return after.of(script().lock(), selector) - before.of(script().lock(), selector);
  }

  /** The highest value that a gauge of the scene's lock was seen at. */
  public double peak(String selector) {
    return during.stream().mapToDouble(one -> one.of(script().lock(), selector)).max().orElse(0);
  }

  /** A gauge of the scene's lock just before the reset. */
  public double last(String selector) {
    return during.get(during.size() - 1).of(script().lock(), selector);
  }

  /** The active findings on the scene's lock. */
  public List<Finding> findings() {
    return reported.findings().stream()
        .filter(one -> one.active() && one.lock().equals(script().lock()))
        .toList();
  }

  /** The stall that the scene's lock is a link of. */
  public Optional<Stall> stall() {
    String lock = script().lock().replace("*", "");
    return reported.stalls().stream()
        .filter(stall -> stall.chain().stream().anyMatch(link -> link.lock().startsWith(lock)))
        .findFirst();
  }

  /** Whether an open incident leads to the scene's lock. */
  boolean inIncident() {
    return reported.incidents().stream()
        .anyMatch(one -> one.isOpen() && one.lock().equals(script().lock()));
  }

  int links() {
    return stall().map(stall -> stall.chain().size()).orElse(0);
  }

  public List<Row> rows() {
    return script().rows().stream().map(row -> row.apply(this)).toList();
  }

  /** Each way in which the agent differs from the clients, or from what the code is known to do. */
  public List<String> disagreements() {
    List<String> all = new ArrayList<>();
    for (Row row : rows()) {
      if (row.disagrees()) {
        all.add(
            "%s: %s, but %s is %s"
                .formatted(row.seen(), row.seenValue(), row.metric(), row.metricValue()));
      }
    }
    if (clients.count(0) > 0) {
      all.add(clients.count(0) + " requests got no answer");
    }
    if (scene == Scene.CHAIN && !ripe()) {
      all.add("no stall of three links from " + script().lock());
    }
    if (scene == Scene.COMMON_POOL && !ripe()) {
      all.add("no stall at " + script().lock() + " that is blamed on the gateway");
    }
    missingFindings().forEach(type -> all.add("no " + type + " on " + script().lock()));
    reported.findings().stream()
        .filter(one -> !Script.explains(one))
        .forEach(
            one -> all.add("a false " + one.type() + " on " + one.lock() + " at " + one.site()));
    return all;
  }

  private List<String> missingFindings() {
    return script().fault().stream()
        .filter(type -> findings().stream().noneMatch(one -> one.type().equals(type)))
        .toList();
  }
}
