package sample.scene;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;
import sample.load.Load;
import sample.shop.Replaceable;
import sample.upstream.Upstream;

/** Sets the shop's surroundings up for a scene, and puts everything back afterwards. */
@Component
final class Stage {
  private static final int COLLECTIONS = 3;

  private final Upstream upstream;
  private final RequestThreads threads;
  private final Map<String, Replaceable<?>> services;

  Stage(Upstream upstream, RequestThreads threads, Map<String, Replaceable<?>> services) {
    this.upstream = upstream;
    this.threads = threads;
    this.services = services;
  }

  void set(Scene scene, Load load) {
    threads.forgetMostBusy();
    upstream.slowTo(scene.upstreamLatency());
    load.start();
  }

  void reset(Scene scene, Load load) throws InterruptedException {
    load.stop();
    upstream.recover();
    while (!load.awaitEnd(Duration.ofMillis(100))) {
      threads.interrupt(scene == Scene.STARVED ? "/galleries" : "/transfers");
    }
    Optional<String> damaged = scene.damages();
    if (damaged.isPresent()) {
      replace(damaged.get());
    }
  }

  /**
   * Topping up or draining a damaged semaphore would be one more fault, so it is thrown away. A
   * monitoring tool counts it until it is collected, which an idle JVM may put off for hours. One
   * collection is too few: it spares a semaphore that the tool is reading just then.
   */
  private void replace(String service) throws InterruptedException {
    Objects.requireNonNull(services.get(service), service).replace();
    for (int i = 0; i < COLLECTIONS; i++) {
      Thread.sleep(70);
      System.gc();
    }
  }

  SceneResult result(Scene scene, Load load, boolean finished) {
    return new SceneResult(
        scene.id(), finished, threads.mostBusy(), upstream.mostCalls(), load.replies());
  }
}
