package dev.holdup.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class HooksTest {
  /** One call in 65,536 is a sample. */
  private static final int RARELY = 16;

  @Test
  void theNextDrawIsKnownBeforehand() {
    int passed = 0;
    for (int i = 0; i < 100_000; i++) {
      boolean foreseen = Hooks.nextDraw(2) == 1;
      assertThat(Hooks.draw(2)).isEqualTo(foreseen);
      passed += foreseen ? 1 : 0;
    }
    assertThat(passed).isCloseTo(25_000, withinPercentage(10));
  }

  @Test
  void aDivertedCallReachesTheRecorderAndKeepsItsOddsAsASample() {
    int weights = 0;
    for (int i = 0; i < 100_000; i++) {
      Hooks.divertNextCall();
      assertThat(Hooks.draw(RARELY)).isTrue();
      weights += Hooks.weight(2);
    }
    assertThat(weights).isCloseTo(100_000, withinPercentage(10));
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aNewVirtualThreadStaysOutOfTheRecorderUnlessItIsDiverted() throws Exception {
    int count = 200;
    AtomicLong fresh = new AtomicLong();
    AtomicLong diverted = new AtomicLong();
    Runnable calls =
        () -> {
          Hooks.seedIfVirtual();
          fresh.addAndGet(Hooks.nextDraw(RARELY));
          Hooks.divertNextCall();
          Hooks.seedIfVirtual();
          diverted.addAndGet(Hooks.nextDraw(RARELY));
        };
    for (int i = 0; i < count; i++) {
      // By reflection, since the tests are compiled for Java 17.
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, calls))
          .join();
    }
    assertThat(fresh).hasValueLessThan(count / 20);
    assertThat(diverted).hasValue(count);
  }
}
