package dev.holdup.record.pools;

import static dev.holdup.record.pools.LibrariesIT.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import programs.pools.Gate;
import programs.pools.Limiters;
import programs.pools.Misuse;
import programs.pools.Needle;
import programs.pools.Stamps;
import programs.pools.Stuck;
import programs.pools.Turnover;

/** What pools have in common: attach, heavy traffic, misuse, the options, and memory. */
@Execution(CONCURRENT)
class PoolsIT {
  private static final String LIMITERS = Limiters.class.getName();

  @Test
  @Tag("full")
  void anAttachFindsWhatIsStuckAlready() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Stuck.class).withoutAgent().start()) {
      jvm.runTo("stuck");
      Cli.attach(jvm, "leak=1s");

      eventually(
          () -> {
            Scrape stuck = jvm.metrics();
            assertFull(stuck, "hikari:orders", 2, 4);
            assertFull(stuck, "hikari:reports", 3, 5);
            assertFull(stuck, "programs.pools.subjects.Http4.pool", 4, 2);
            assertFull(stuck, "programs.pools.subjects.Http5.pool", 4, 2);
            assertFull(stuck, "mail", 2, 3);
            assertThat(
                    stuck.of(
                        "holdup_wait_blamed_seconds_total",
                        "mail",
                        "holder=programs.pools.Stuck.sendMail"))
                .isPositive();
            assertThat(stuck.of("holdup_waiters", "programs.pools.Stuck.index", "kind=read_lock"))
                .isEqualTo(1);
          });

      jvm.runTo("free");
      eventually(
          () -> {
            assertThat(jvm.metrics().sum("holdup_waiters")).isZero();
            assertThat(jvm.metrics().sum("holdup_permits_used")).isZero();
          });
      assertThat(jvm.findings()).allMatch(one -> text(one, "type").equals("long_hold"));

      jvm.runTo("leaked");
      eventually(
          () ->
              assertThat(jvm.active("permit_leak"))
                  .map(one -> text(one, "lock"))
                  .containsExactly("hikari:orders"));
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  private static void assertFull(Scrape scrape, String name, int limit, int waiters) {
    assertThat(scrape.of("holdup_permits_limit", name)).as(name).isEqualTo(limit);
    assertThat(scrape.of("holdup_permits_used", name)).as(name).isEqualTo(limit);
    assertThat(scrape.of("holdup_waiters", name)).as(name).isEqualTo(waiters);
  }

  @Test
  @Tag("full")
  void oneLeakAmongAMillionBorrowsIsConfirmedAtItsLine() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Needle.class).options("leak=2s").start()) {
      double loans = Double.parseDouble(jvm.runTo("done"));

      eventually(
          () ->
              assertThat(jvm.metrics().of("holdup_acquisitions_total", "hikari:orders"))
                  .isEqualTo(loans));
      eventually(
          () ->
              assertThat(jvm.active("permit_leak"))
                  .map(one -> text(one, "confidence") + " " + text(one, "siteMethod"))
                  .containsExactly("confirmed programs.pools.Needle.forget"));
    }
  }

  @Test
  @Tag("full")
  void aReturnThatThePoolRefusesIsAFindingAndAClosedPoolHasNoLeak() throws Exception {
    String pool = "programs.pools.Misuse.things";
    try (Child jvm = Versions.NEWEST.launch(Misuse.class).start()) {
      jvm.runTo("refused");
      Scrape refused = jvm.metrics();
      assertThat(refused.of("holdup_failures_total", pool, "reason=rejected")).isEqualTo(1);
      assertThat(refused.of("holdup_wait_duration_seconds_count", pool)).isZero();
      assertThat(jvm.active("unmatched_release"))
          .singleElement()
          .satisfies(one -> assertThat(text(one, "site")).contains("Misuse.closeAgain"));

      jvm.runTo("closed");
      assertThat(jvm.metrics().of("holdup_permits_used", pool)).isZero();
    }
  }

  @Test
  @Tag("full")
  void declaredLimitsNeedNoObjectAndEachMistakeGetsOneLine() throws Exception {
    String options =
        String.join(
            ",",
            "leak=300ms",
            declare("slots", "$Slots.enter", "$Slots.leave"),
            "lock.slots.limit=3",
            declare("later", "$Later.take", "$Later.put"),
            declare("leases", "$Lease.open", "$Lease.close"),
            declare("typo", "$Later.borrow", "$Later.put"),
            declare("absent", ".Later.take", ".Later.put"));
    try (Child jvm = Launch.of(Limiters.class).options(options).start()) {
      jvm.runTo("done");

      eventually(
          () -> {
            assertThat(jvm.findings())
                .map(
                    one ->
                        text(one, "lock") + " " + one.get("count") + " " + text(one, "siteMethod"))
                .containsExactly("slots 3 " + LIMITERS + ".forget");
            assertThat(jvm.stderr())
                .contains("pool absent has not turned up: no class " + LIMITERS + ".Later");
          });
      Scrape scrape = jvm.metrics();
      assertThat(scrape.of("holdup_failures_total", "slots")).isEqualTo(2);
      for (String name : List.of("later", "leases")) {
        assertThat(scrape.of("holdup_acquisitions_total", name)).isEqualTo(10);
        assertThat(scrape.of("holdup_permits_used", name)).isZero();
      }
      jvm.finish();
      assertThat(jvm.stderr())
          .containsOnlyOnce("pool absent")
          .containsOnlyOnce(
              "pool typo is not watched: " + LIMITERS + "$Later has no code for a method borrow");
    }
  }

  @Test
  @Tag("full")
  void aMutexThatIsMadeLockedAndAFlowsOwnSemaphoreAreSignals() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Gate.class).options("leak=100ms").start()) {
      jvm.runTo("through");

      Scrape scrape = jvm.metrics();
      assertThat(scrape.of("holdup_acquisitions_total", "programs.pools.Gate.ready")).isEqualTo(1);
      assertThat(scrape.lines("holdup_permits_limit")).isEmpty();
      assertThat(jvm.findings()).isEmpty();
    }
  }

  private static String declare(String name, String acquire, String release) {
    return "pool.%1$s.acquire=%2$s%3$s,pool.%1$s.release=%2$s%4$s"
        .formatted(name, LIMITERS, acquire, release);
  }

  @Test
  @Tag("full")
  void aVersionOfAnotherShapeIsLeftAloneWithOneLine(@TempDir Path folder) throws Exception {
    String name = "org/apache/tomcat/util/threads/LimitLatch";
    ClassWriter empty = new ClassWriter(0);
    empty.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name + ".class"), empty.toByteArray());

    // The launcher loads it, and finds that it has no main method.
    try (Child jvm = Launch.command(name.replace('/', '.')).classPath(folder).start()) {
      jvm.finish();

      assertThat(jvm.stderr())
          .containsOnlyOnce(
              "Tomcat's connection limit is not watched, because this version is not recognised");
    }
  }

  @Test
  void aStampedLockIsAReadLockAndAWriteLockThatAnyThreadMayUnlock() throws Exception {
    String prices = "programs.pools.Stamps.prices";
    try (Child jvm = Launch.of(Stamps.class).options("leak=2s").start()) {
      jvm.runTo("correct");
      eventually(
          () -> {
            Scrape scrape = jvm.metrics();
            assertThat(scrape.of("holdup_acquisitions_total", prices, "kind=read_lock"))
                .isEqualTo(1);
            assertThat(scrape.of("holdup_hold_duration_seconds_count", prices, "kind=write_lock"))
                .isEqualTo(2);
            assertThat(scrape.of("holdup_failures_total", prices, "reason=rejected")).isEqualTo(2);
            assertThat(scrape.of("holdup_failures_total", prices, "reason=timeout")).isEqualTo(1);
            assertThat(scrape.of("holdup_failures_total", prices, "reason=interrupted"))
                .isEqualTo(1);
            assertThat(
                    scrape.of(
                        "holdup_wait_blamed_seconds_total",
                        prices,
                        "holder=programs.pools.Stamps.main"))
                .isGreaterThan(0.2);
            assertThat(scrape.of("holdup_acquisitions_total", "programs.pools.Stamps.view"))
                .isEqualTo(3);
            assertThat(
                    scrape.of(
                        "holdup_failures_total", "programs.pools.Stamps.view", "reason=rejected"))
                .isEqualTo(3);
          });
      assertThat(jvm.findings()).isEmpty();

      jvm.runTo("lost");
      eventually(
          () ->
              assertThat(jvm.findings())
                  .map(one -> text(one, "type") + " " + text(one, "siteMethod"))
                  .containsExactly("long_hold programs.pools.Stamps.lose"));
    }
  }

  @Test
  @Tag("full")
  void memoryStaysLevelOverAMillionBorrowsAndTenThousandPools() throws Exception {
    try (Child jvm =
        Versions.NEWEST
            .launch(Turnover.class)
            .flags("-Xmx256m", "-XX:+UseSerialGC")
            .options("leak=1s,lock.programs.pools.Turnover.pool().mute=permit_leak")
            .start()) {
      long first = heapAfterARound(jvm);
      long second = heapAfterARound(jvm);

      System.out.printf(
          "Heap in use after each round: %d kB, %d kB%n", first / 1024, second / 1024);
      assertThat(second - first).isLessThan(1 << 20);
    }
  }

  private static long heapAfterARound(Child jvm) throws Exception {
    jvm.runTo("collected");
    eventually(
        () ->
            assertThat(jvm.metrics().of("holdup_permits_limit", "programs.pools.Turnover.pool()"))
                .isEqualTo(8));
    return Long.parseLong(jvm.runTo("round"));
  }
}
