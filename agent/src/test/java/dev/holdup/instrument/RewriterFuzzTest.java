package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health.Count;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RewriterFuzzTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void randomProgramsBehaveTheSameAndPairTheirHooks(long seed) throws Exception {
    Bench.compile(folder, "R.java", RandomProgram.source(seed));
    List<String> plain = run(Bench.loaderOf(Bench.classesIn(folder)));
    Bench bench = new Bench();

    ScriptedHooks.reset(() -> false);
    assertThat(run(bench.load(folder))).isEqualTo(plain);
    assertThat(ScriptedHooks.calls)
        .contains("entered held", "enteredMethod held", "releasing token", "unlocking");
    assertThat(ScriptedHooks.faults).isEmpty();
    assertThat(ScriptedHooks.allExited()).isTrue();
    assertThat(bench.count(Count.METHODS_SKIPPED)).isZero();

    ScriptedHooks.reset(new Random(seed)::nextBoolean);
    assertThat(run(bench.load(folder))).isEqualTo(plain);
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aDamagedClassFileIsCountedAndNeverThrows() throws Exception {
    String source =
        """
        class D {
          java.util.concurrent.Semaphore permits = new java.util.concurrent.Semaphore(1);
          synchronized Runnable m(int x) {
            switch (x) { case 1: case 2: case 3: x++; }
            switch (x) { case 1: case 900: synchronized (permits) { permits.release(x); } }
            return permits::release;
          }
        }
        """;
    byte[] whole = Bench.classesIn(Bench.compile(folder, "D.java", source)).get("D");
    Bench bench = new Bench();
    Random random = new Random(5);

    for (int round = 0; round < 2000; round++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(4));
      bench.rewrite(damaged);
    }

    assertThat(bench.count(Count.CLASSES_SKIPPED)).isPositive();
    assertThat(bench.count(Count.METHODS_SKIPPED)).isPositive();
    assertThat(bench.rewrite(whole)).isNotNull();
  }

  private static List<String> run(ClassLoader loader) throws Exception {
    Class<?> type = loader.loadClass("R");
    Object instance = type.getConstructor().newInstance();
    List<String> outcomes = new ArrayList<>();
    for (int method = 0; method < RandomProgram.METHODS; method++) {
      for (int x = 0; x < RandomProgram.INPUTS; x++) {
        Object outcome;
        try {
          outcome = type.getMethod("m" + method, int.class).invoke(instance, x);
        } catch (InvocationTargetException e) {
          outcome = e.getCause() + " at " + e.getCause().getStackTrace()[0];
        }
        outcomes.add(outcome + " " + type.getField("trail").get(null));
      }
    }
    return outcomes;
  }
}
