package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.holdup.base.config.Scope;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.state.site.Sites;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** Which classes an attach asks the JVM to retransform. */
class InstrumenterTest {
  static final class Locks {
    synchronized void run() {}
  }

  static final class AlsoLocks {
    synchronized void run() {}
  }

  static final class OnlyUnlocks {
    void run(Lock lock) {
      lock.unlock();
    }
  }

  static final class Plain {}

  private final Sites sites = new Sites(1);
  private final Health health = new Health("test");
  private final List<String> lines = new ArrayList<>();
  private final List<String> progress = new ArrayList<>();
  private final List<Class<?>> retransformed = new ArrayList<>();
  private int pauses;

  @Test
  void classesWithNothingToRewriteAreLeftAlone() {
    install(Void.class);

    assertThat(retransformed)
        .contains(ReentrantLock.class, Locks.class, AlsoLocks.class)
        .doesNotContain(OnlyUnlocks.class, Plain.class, StringBuffer.class, Locks[].class);
    assertThat(sites.in(OnlyUnlocks.class.getName(), "run")).hasSize(1);
    assertThat(progress).containsExactly("0/2", "2/2");
    assertThat(lines).isEmpty();
  }

  @Test
  void theJdkAndTheFirstClassesShareOnePause() {
    install(Void.class);

    assertThat(pauses).isOne();
  }

  @Test
  void aClassThatTheJvmRefusesCostsOnlyItself() {
    install(Locks.class);

    assertThat(retransformed).contains(AlsoLocks.class).doesNotContain(Locks.class);
    assertThat(health.read().counts()).containsEntry(Count.CLASSES_SKIPPED, 1L);
    assertThat(lines).singleElement().asString().contains("1 of 2", Locks.class.getName(), "no");
  }

  @Test
  void aJdkClassThatTheJvmRefusesFailsTheInstall() {
    assertThatIllegalStateException()
        .isThrownBy(() -> install(ReentrantLock.class))
        .withMessageContaining("VerifyError");
  }

  private void install(Class<?> refused) {
    Class<?>[] loaded = {
      Locks.class,
      AlsoLocks.class,
      OnlyUnlocks.class,
      Plain.class,
      StringBuffer.class,
      Locks[].class
    };
    Instrumentation jvm =
        (Instrumentation)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Instrumentation.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "getAllLoadedClasses" -> loaded;
                      case "isModifiableClass" -> !((Class<?>) arguments[0]).isArray();
                      case "retransformClasses" -> {
                        List<Class<?>> batch = List.of((Class<?>[]) arguments[0]);
                        if (batch.contains(refused)) {
                          throw new VerifyError("no");
                        }
                        pauses++;
                        yield retransformed.addAll(batch);
                      }
                      default -> null;
                    });
    Set<Kind> kinds = Set.of(Kind.MONITOR, Kind.REENTRANT_LOCK);
    Tuning tuning =
        new Tuning(
            kinds,
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            Scope.ALL,
            true,
            false,
            1,
            Map.of(),
            List.of());
    new Instrumenter(jvm, tuning, sites, new Adapters(tuning, 0), health, new Log(lines::add))
        .install((done, total) -> progress.add(done + "/" + total));
  }
}
