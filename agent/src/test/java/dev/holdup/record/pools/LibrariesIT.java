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

  /** A subject, the name that its pool should get, and what its leak should come to. */
  record Case(String subject, String name, Leak leak) {
    String pool() {
      return name.contains(".") ? SUBJECTS + name : name;
    }

    String holder() {
      return SUBJECTS
          + subject.replace("$Lax", "").replace("Throttle", "Throttle$Gate")
          + ".borrow";
    }

    boolean hasTraffic() {
      return leak == Leak.CONFIRMED || leak == Leak.EXACT;
    }

    @Override
    public String toString() {
      return subject;
    }
  }

  private static final Case HIKARI = new Case("HikariPool", "hikari:orders", Leak.CONFIRMED);

  static Stream<Arguments> subjects() {
    return Stream.of(Versions.values())
        .flatMap(version -> groups(version).stream().map(group -> Arguments.of(group, version)));
  }

  /** Each list shares a JVM, and so its start and its waits. No two in it may have one name. */
  private static List<List<Case>> groups(Versions version) {
    // The newest Tomcat JDBC keeps the proxy that it has lent.
    Leak tomcat = version == Versions.NEWEST ? Leak.EXACT : Leak.CONFIRMED;
    return List.of(
        List.of(
            new Case("TomcatPool", "tomcat-jdbc:orders", tomcat),
            new Case("AgroalPool", "AgroalPool.pool", Leak.CONFIRMED),
            new Case("DruidPool", "druid:orders", Leak.CONFIRMED),
            new Case("C3p0Pool", "c3p0:orders", Leak.EXACT),
            new Case("Dbcp", "Dbcp.pool", Leak.CONFIRMED),
            new Case("Http5$Lax", "Http5.pool", Leak.CONFIRMED)),
        List.of(
            new Case("ObjectPool", "ObjectPool.pool", Leak.EXACT),
            new Case("KeyedPool", "KeyedPool.pool", Leak.EXACT),
            new Case("Http4", "Http4.pool", Leak.CONFIRMED),
            new Case("Http5", "Http5.pool", Leak.CONFIRMED),
            new Case("ReactorPool", "ReactorPool.<init>()", Leak.CONFIRMED),
            new Case("Connections", "Connections.pool", Leak.NONE)),
        // A counted leak takes a look at every thread, which a JVM can afford only now and then.
        List.of(new Case("Throttle", "Throttle.pool", Leak.COUNTED)),
        List.of(new Case("KotlinSemaphore", "KotlinSemaphore.pool", Leak.COUNTED)),
        List.of(new Case("KotlinMutex", "KotlinMutex.pool", Leak.COUNTED)));
  }

  @Test
  void aDeclaredPoolIsOneLikeAnyOther() throws Exception {
    check(List.of(new Case("HomeMade", "buffers", Leak.CONFIRMED)), Versions.NEWEST, DECLARED);
  }

  @Test
  void hikariIsWatchedWithNoOption() throws Exception {
    agreesWithTheLibrary(List.of(HIKARI), Versions.NEWEST);
  }

  @Test
  @Tag("full")
  void soIsItsOldestVersion() throws Exception {
    agreesWithTheLibrary(List.of(HIKARI), Versions.OLDEST);
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("subjects")
  @Tag("full")
  void agreesWithTheLibrary(List<Case> cases, Versions version) throws Exception {
    check(cases, version, "");
  }

  private static void check(List<Case> cases, Versions version, String options) throws Exception {
    String[] arguments =
        cases.stream()
            .flatMap(one -> Stream.of(SUBJECTS + one.subject, Boolean.toString(one.hasTraffic())))
            .toArray(String[]::new);
    try (Child jvm =
        version.launch(Lending.class, arguments).options("leak=2s," + options).start()) {
      String loaded = jvm.runTo("loaded");
      checkEach(jvm, cases, loaded, LibrariesIT::checkLoad);
      assertThat(jvm.findings()).isEmpty();
      String full = jvm.runTo("full");
      eventually(() -> checkEach(jvm, cases, full, LibrariesIT::checkFull));
      checkEach(jvm, cases, jvm.runTo("cancelled"), LibrariesIT::checkCancelled);
      assertThat(jvm.active("permit_leak")).isEmpty();
      jvm.runTo("leaked");
      eventually(
          () -> {
            List<JsonObject> leaks = jvm.active("permit_leak");
            for (Case one : cases) {
              checkLeak(jvm, one, leaks);
            }
          });
      assertThat(jvm.findings())
          .map(one -> text(one, "lock"))
          .isSubsetOf(cases.stream().map(Case::pool).toList());
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
      assertThat(jvm.stderr()).doesNotContain("not watched");
    }
  }

  /** Compares one pool's series with its library's own figures. */
  private interface Comparison {
    void run(Case subject, Scrape scrape, List<Double> own);
  }

  private static void checkEach(Child jvm, List<Case> cases, String reports, Comparison comparison)
      throws Exception {
    Scrape scrape = jvm.metrics();
    String[] own = reports.split(";", -1);
    for (int i = 0; i < cases.size(); i++) {
      try {
        comparison.run(cases.get(i), scrape, figures(own[i]));
      } catch (AssertionError e) {
        throw new AssertionError(cases.get(i) + ": " + e.getMessage(), e);
      }
    }
  }

  private static void checkLoad(Case subject, Scrape loaded, List<Double> own) {
    String pool = subject.pool();
    assertThat(loaded.of("holdup_acquisitions_total", pool, "kind=pool")).isEqualTo(own.get(0));
    assertThat(loaded.of("holdup_hold_duration_seconds_count", pool)).isEqualTo(own.get(0));
    assertThat(loaded.of("holdup_permits_used", pool)).isEqualTo(own.get(1)).isZero();
    assertThat(loaded.of("holdup_permits_limit", pool)).isEqualTo(own.get(2));
    assertThat(loaded.of("holdup_wait_duration_seconds_count", pool)).isPositive();
    assertThat(loaded.of("holdup_failures_total", pool)).isZero();
  }

  private static void checkFull(Case subject, Scrape full, List<Double> own) {
    String pool = subject.pool();
    assertThat(full.of("holdup_waiters", pool)).isEqualTo(3);
    assertThat(full.of("holdup_permits_used", pool)).isEqualTo(own.get(0));
    assertThat(full.of("holdup_permits_exhausted", pool)).isEqualTo(1);
    assertThat(full.of("holdup_failures_total", pool, "reason=timeout")).isEqualTo(own.get(1));
    assertThat(full.of("holdup_wait_blamed_seconds_total", pool, "holder=" + subject.holder()))
        .isGreaterThan(0.2);
  }

  private static void checkCancelled(Case subject, Scrape after, List<Double> own) {
    String pool = subject.pool();
    assertThat(after.of("holdup_failures_total", pool, "reason=interrupted")).isEqualTo(3);
    assertThat(after.of("holdup_waiters", pool)).isZero();
    assertThat(after.of("holdup_permits_used", pool)).isEqualTo(own.get(0)).isZero();
  }

  private static void checkLeak(Child jvm, Case subject, List<JsonObject> all) throws Exception {
    String pool = subject.pool();
    List<JsonObject> leaks = all.stream().filter(one -> text(one, "lock").equals(pool)).toList();
    if (subject.leak == Leak.NONE) {
      assertThat(jvm.metrics().of("holdup_hold_oldest_seconds", pool)).isGreaterThan(2);
      assertThat(jvm.active("permit_leak")).noneMatch(one -> text(one, "lock").equals(pool));
      return;
    }
    assertThat(leaks)
        .as(pool)
        .singleElement()
        .satisfies(
            one -> {
              assertThat(one.get("count").getAsInt()).isEqualTo(1);
              assertThat(text(one, "confidence"))
                  .isEqualTo(subject.leak == Leak.CONFIRMED ? "confirmed" : "suspected");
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
