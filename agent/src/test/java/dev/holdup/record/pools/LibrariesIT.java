package dev.holdup.record.pools;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Scrape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import programs.pools.Lending;

/** Each library's pool, in its oldest and newest version, beside its own figures. */
@Execution(CONCURRENT)
class LibrariesIT {
  private static final String SUBJECTS = "programs.pools.subjects.";
  private static final String DECLARED =
      "pool.buffers.acquire=%1$s.take,pool.buffers.release=%1$s.put;%1$s.discard,lock.buffers.limit=4"
          .formatted(SUBJECTS + "HomeMade");

  /** What one leak comes to. */
  enum Leak {
    /** The application has lost the only way to give it back. */
    CONFIRMED,
    /** The pool still refers to it. */
    EXACT,
    /** It has no identity, so it shows only once the traffic stops. */
    COUNTED,
    /** Such a permit may stay out for good. */
    NONE
  }

  static Stream<Arguments> subjects() {
    return Stream.of(Versions.values())
        .flatMap(
            version ->
                Stream.of(
                    Arguments.of("ObjectPool", version, "ObjectPool.pool", Leak.EXACT),
                    Arguments.of("KeyedPool", version, "KeyedPool.pool", Leak.EXACT),
                    Arguments.of("Dbcp", version, "Dbcp.pool", Leak.CONFIRMED),
                    Arguments.of("Http4", version, "Http4.pool", Leak.CONFIRMED),
                    Arguments.of("Http5", version, "Http5.pool", Leak.CONFIRMED),
                    Arguments.of("Http5$Lax", version, "Http5.pool", Leak.CONFIRMED),
                    Arguments.of("ReactorPool", version, "ReactorPool.<init>()", Leak.CONFIRMED),
                    Arguments.of("Throttle", version, "Throttle.pool", Leak.COUNTED),
                    Arguments.of("Connections", version, "Connections.pool", Leak.NONE),
                    Arguments.of("KotlinSemaphore", version, "KotlinSemaphore.pool", Leak.COUNTED),
                    Arguments.of("KotlinMutex", version, "KotlinMutex.pool", Leak.COUNTED)));
  }

  @Test
  void aDeclaredPoolIsOneLikeAnyOther() throws Exception {
    agreesWithTheLibrary("HomeMade", Versions.NEWEST, "buffers", Leak.CONFIRMED);
  }

  @Test
  void hikariIsWatchedWithNoOption() throws Exception {
    agreesWithTheLibrary("HikariPool", Versions.NEWEST, "hikari:orders", Leak.CONFIRMED);
  }

  @Test
  @Tag("full")
  void soIsItsOldestVersion() throws Exception {
    agreesWithTheLibrary("HikariPool", Versions.OLDEST, "hikari:orders", Leak.CONFIRMED);
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("subjects")
  @Tag("full")
  void agreesWithTheLibrary(String subject, Versions version, String name, Leak leak)
      throws Exception {
    String pool = name.contains(".") ? SUBJECTS + name : name;
    boolean traffic = leak == Leak.CONFIRMED || leak == Leak.EXACT;
    try (Child jvm =
        version
            .launch(Lending.class, SUBJECTS + subject, Boolean.toString(traffic))
            .options("leak=2s," + (subject.equals("HomeMade") ? DECLARED : ""))
            .start()) {
      checkLoad(jvm, pool);
      checkFull(
          jvm,
          pool,
          SUBJECTS + subject.replace("$Lax", "").replace("Throttle", "Throttle$Gate") + ".borrow");
      jvm.runTo("leaked");
      eventually(() -> checkLeak(jvm, pool, leak));
      assertThat(jvm.findings()).allMatch(one -> text(one, "lock").equals(pool));
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
      assertThat(jvm.stderr()).doesNotContain("not watched");
    }
  }

  private static void checkLoad(Child jvm, String pool) throws Exception {
    List<Double> own = figures(jvm.runTo("loaded"));
    Scrape loaded = jvm.metrics();
    assertThat(loaded.of("holdup_acquisitions_total", pool, "kind=pool")).isEqualTo(own.get(0));
    assertThat(loaded.of("holdup_hold_duration_seconds_count", pool)).isEqualTo(own.get(0));
    assertThat(loaded.of("holdup_permits_used", pool)).isEqualTo(own.get(1)).isZero();
    assertThat(loaded.of("holdup_permits_limit", pool)).isEqualTo(own.get(2));
    assertThat(loaded.of("holdup_wait_duration_seconds_count", pool)).isPositive();
    assertThat(loaded.of("holdup_failures_total", pool)).isZero();
    assertThat(jvm.findings()).isEmpty();
  }

  private static void checkFull(Child jvm, String pool, String holder) throws Exception {
    List<Double> own = figures(jvm.runTo("full"));
    eventually(
        () -> {
          Scrape full = jvm.metrics();
          assertThat(full.of("holdup_waiters", pool)).isEqualTo(3);
          assertThat(full.of("holdup_permits_used", pool)).isEqualTo(own.get(0));
          assertThat(full.of("holdup_permits_exhausted", pool)).isEqualTo(1);
          assertThat(full.of("holdup_failures_total", pool, "reason=timeout"))
              .isEqualTo(own.get(1));
          assertThat(full.of("holdup_wait_blamed_seconds_total", pool, "holder=" + holder))
              .isGreaterThan(0.2);
        });
    double inUse = Double.parseDouble(jvm.runTo("cancelled"));
    Scrape after = jvm.metrics();
    assertThat(after.of("holdup_failures_total", pool, "reason=interrupted")).isEqualTo(3);
    assertThat(after.of("holdup_waiters", pool)).isZero();
    assertThat(after.of("holdup_permits_used", pool)).isEqualTo(inUse).isZero();
    assertThat(jvm.active("permit_leak")).isEmpty();
  }

  private static void checkLeak(Child jvm, String pool, Leak leak) throws Exception {
    if (leak == Leak.NONE) {
      assertThat(jvm.metrics().of("holdup_hold_oldest_seconds", pool)).isGreaterThan(2);
      assertThat(jvm.active("permit_leak")).isEmpty();
      return;
    }
    assertThat(jvm.active("permit_leak"))
        .singleElement()
        .satisfies(
            one -> {
              assertThat(one.get("count").getAsInt()).isEqualTo(1);
              assertThat(text(one, "confidence"))
                  .isEqualTo(leak == Leak.CONFIRMED ? "confirmed" : "suspected");
              assertThat(text(one, "site")).startsWith(SUBJECTS).contains(".borrow(");
              assertThat(one.get("stack").toString()).contains("Lending.forget");
            });
  }

  static List<Double> figures(String text) {
    return Arrays.stream(text.split(" ", -1)).map(Double::valueOf).toList();
  }

  static String text(JsonObject finding, String field) {
    return finding.get(field).getAsString();
  }
}
