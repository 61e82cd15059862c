package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.Scope;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Locks;
import dev.holdup.hooks.Syncs;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/**
 * The real threads over a real recorder, with the test calling the hooks as rewritten code would.
 */
class WatchdogFailureTest {
  private final Sites sites = new Sites(Hooks.nextSite);
  private final Health health = new Health("test");
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final List<String> announced = new CopyOnWriteArrayList<>();
  private final List<ReentrantLock> alive = new CopyOnWriteArrayList<>();

  @Test
  void aRoundThatThrowsIsCountedLoggedOnceAndFollowedByOthers() throws Exception {
    try (Watch watch = watchThatFailsToAnnounce("bad")) {
      watch.start();
      for (int failures = 1; failures <= 2; failures++) {
        long expected = failures;
        leak("bad" + failures);
        eventually(
            () ->
                assertThat(health.read().counts().get(Health.Count.ERRORS_WATCHDOG))
                    .isGreaterThanOrEqualTo(expected));
      }
      leak("good");

      eventually(() -> assertThat(announced).containsExactly("good"));
      assertThat(watch.snapshot().findings()).hasSize(3);
      assertThat(lines).singleElement().asString().contains("watchdog failed", "bad1");
    }
  }

  private Watch watchThatFailsToAnnounce(String prefix) {
    Listener listener =
        new Listener() {
          @Override
          public void found(Finding finding, TraceContext parent) {
            if (finding.lock().startsWith(prefix)) {
              throw new IllegalStateException(finding.lock());
            }
            announced.add(finding.lock());
          }
        };
    SiteFinder nothing =
        (SiteFinder)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SiteFinder.class},
                (proxy, method, arguments) -> null);
    Duration soon = Duration.ofMillis(400);
    Tuning tuning =
        new Tuning(
            Set.of(Kind.values()),
            soon,
            soon,
            soon,
            Scope.ALL,
            true,
            false,
            9,
            Map.of(),
            List.of());
    return new Watch(
        tuning,
        sites,
        nothing,
        hooked -> {},
        new Adapters(tuning, 0),
        health,
        new Log(lines::add),
        listener,
        () -> null,
        new Watch.Mode(true, false));
  }

  @SuppressWarnings("LockNotBeforeTry") // The leak is meant.
  private void leak(String name) throws Exception {
    int site =
        sites.register(
            new Site(
                Site.Operation.LOCK,
                name,
                true,
                "A",
                name,
                "()V",
                "A." + name,
                null,
                1,
                0,
                Site.Resize.NEVER,
                null));
    ReentrantLock lock = new ReentrantLock();
    alive.add(lock);
    Object sync = Syncs.ofLock(lock);
    Thread leaker =
        new Thread(
            () -> {
              Locks.locking(lock, site);
              lock.lock();
              Hooks.recorder.locked(sync, Hooks.EXCLUSIVE, false);
            });
    leaker.start();
    leaker.join();
  }
}
