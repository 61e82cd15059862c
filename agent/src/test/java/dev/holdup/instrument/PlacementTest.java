package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Kind;
import dev.holdup.state.site.Site;
import dev.holdup.testkit.Launch;
import io.github.resilience4j.bulkhead.internal.SemaphoreBulkhead;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
  private static final String SOURCE =
      """
      import java.lang.ref.WeakReference;
      import java.util.concurrent.*;
      import java.util.concurrent.locks.*;
      public class P {
        static final Object a = new Object(), b = new Object();
        static Object none;
        static Lock noLock;
        static Semaphore noPermits;
        static long fail() { throw new IllegalStateException("inside"); }
        public static long block() { synchronized (a) { return 1L << 40; } }
        public static long blockThrows() { synchronized (a) { return fail(); } }
        public static String nested() { synchronized (a) { synchronized (b) { return "in"; } } }
        public static synchronized double method() { return 0.5; }
        public static synchronized long methodThrows() { return fail(); }
        public static void nullMonitor() { synchronized (none) { fail(); } }
        public static void nullLocal() { Object mine = none; synchronized (mine) { fail(); } }
        public static void nullLock() { noLock.lock(); }
        public static void nullPermits() throws Exception {
          noPermits.tryAcquire(1, 2, TimeUnit.DAYS);
        }
        public static int nullInside() { synchronized (a) { return none.hashCode(); } }
        public static int permits() throws Exception {
          Semaphore s = new Semaphore(5);
          s.tryAcquire(3, 1, TimeUnit.DAYS);
          Runnable back = s::release;
          back.run();
          return s.availablePermits();
        }
        public static void lock() { Lock l = new ReentrantLock(); l.lock(); l.unlock(); }
        static final Lock guard = new ReentrantLock();
        static final Semaphore slots = new Semaphore(99);
        public static int keepsLocked() {
          for (int i = 0; i < 2; i++) guard.lock();
          if (none != null) guard.unlock();
          return 7;
        }
        public static void locksOnly() { Runnable later = guard::lock; guard.lock(); }
        public static long bulkhead() throws Exception {
          slots.acquire();
          try { return 1L << 40; } finally { slots.release(); }
        }
        public static void leaks() throws Exception { slots.acquire(); fail(); slots.release(); }
        public static boolean collected() {
          WeakReference<Object> weak;
          {
            Object monitor = new Object();
            weak = new WeakReference<>(monitor);
            synchronized (monitor) {}
          }
          long overwritesBothSlots = 0;
          System.gc();
          return weak.get() == null;
        }
      }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Bench.compile(folder, "P.java", SOURCE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          block        | entering free, entered held, exited free
          blockThrows  | entering free, entered held, exited free
          nested       | entering free, entered held, entering free, entered held, exited free, exited free
          method       | enteredMethod held, exited held
          methodThrows | enteredMethod held, exited held
          nullMonitor  | entering null
          permits      | creating null, calling null
          lock         | locking, unlocking, leaving
          keepsLocked  | locking, locking again, leaving locked
          locksOnly    | introduce, locking for another
          bulkhead     | acquiring, releasing token, returning token
          leaks        | acquiring, throwing token
          """)
  void hooksRunInOrder(String method, String calls) throws Exception {
    ClassLoader loader = initialised(new Bench());

    outcome(loader, method);

    assertThat(String.join(", ", ScriptedHooks.calls)).isEqualTo(calls);
    assertThat(ScriptedHooks.faults).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "block",
        "blockThrows",
        "nested",
        "method",
        "methodThrows",
        "nullMonitor",
        "nullLocal",
        "nullLock",
        "nullPermits",
        "nullInside",
        "permits",
        "keepsLocked",
        "bulkhead",
        "leaks",
        "collected"
      })
  void resultsMessagesAndLinesStayTheSameEvenIfEveryHookOverflows(String method) throws Exception {
    String plain = outcome(Bench.loaderOf(Bench.classesIn(folder)), method);

    for (boolean overflow : new boolean[] {false, true}) {
      ScriptedHooks.reset(() -> overflow);
      assertThat(outcome(new Bench().load(folder), method)).isEqualTo(plain);
    }
  }

  @Test
  void idsBeyondAShortReachTheHooks() throws Exception {
    ClassLoader loader = initialised(new Bench(EnumSet.allOf(Kind.class), Scope.ALL, 100_000));

    outcome(loader, "nested");

    assertThat(ScriptedHooks.calls).hasSize(6);
    assertThat(ScriptedHooks.faults).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "MONITOR, BLOCK METHOD",
    "SEMAPHORE, CREATE ACQUIRE RELEASE",
    "REENTRANT_LOCK, LOCK UNLOCK"
  })
  void onlyTheChosenKindHasSites(Kind kind, String operations) throws IOException {
    Bench bench = new Bench(Set.of(kind), Scope.ALL, 1);

    bench.rewriteAll(folder);

    assertThat(bench.registered())
        .map(site -> site.operation().name())
        .containsOnly(operations.split(" "));
  }

  @Test
  void aKnownLibraryPassesItsOwnNameForTheInstance() throws Exception {
    Bench bench = new Bench();
    ClassLoader loader = bench.load(Launch.locationOf(SemaphoreBulkhead.class));
    Class<?> type = loader.loadClass(SemaphoreBulkhead.class.getName());
    ScriptedHooks.reset(() -> false);

    Object bulkhead = type.getConstructor(String.class).newInstance("payments");
    type.getMethod("releasePermission").invoke(bulkhead);

    assertThat(ScriptedHooks.calls)
        .containsSubsequence(List.of("creating payments", "calling payments"));
    assertThat(bench.registered())
        .filteredOn(site -> site.resize() == Site.Resize.ALWAYS)
        .map(Site::methodName)
        .containsOnly("changeConfig");
  }

  /** Leaves the hooks of the class's own initialiser out of the list. */
  private static ClassLoader initialised(Bench bench) throws Exception {
    ClassLoader loader = bench.load(folder);
    Class.forName("P", true, loader);
    ScriptedHooks.reset(() -> false);
    return loader;
  }

  private static String outcome(ClassLoader loader, String method) throws Exception {
    try {
      return String.valueOf(loader.loadClass("P").getMethod(method).invoke(null));
    } catch (InvocationTargetException e) {
      StackTraceElement[] trace = e.getCause().getStackTrace();
      int frames = trace[0].getMethodName().equals(method) ? 1 : 2;
      return e.getCause() + " " + List.of(trace).subList(0, frames);
    }
  }
}
