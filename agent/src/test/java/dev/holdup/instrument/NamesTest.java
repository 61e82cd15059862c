package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.instrument.sites.ClassFileSiteFinder;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.SiteFinder;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

class NamesTest {
  /** Each comment gives the sites of its line: operation, name, constant permits, "resizes". */
  private static final String SOURCE =
      """
      package a;
      import java.util.Objects;
      import java.util.concurrent.*;
      import java.util.concurrent.locks.*;
      interface Constants { Object SHARED = new Object(); }
      class Base { protected final Object guard = new Object(); }
      class Pipe extends java.io.StringWriter {
        void m() { synchronized (lock) {} } // BLOCK java.io.Writer.lock
      }
      class Own extends ReentrantLock {
        void m() { lock(); } // LOCK a.Own
        @Override public void lock() { super.lock(); }
      }
      class Gate extends Semaphore {
        Gate(int n) { super(n); }
        void shrink() { reducePermits(1); } // RELEASE a.Gate.shrink() resizes
        void grow() { release(2); } // RELEASE a.Gate.grow() resizes
        void done() { release(); } // RELEASE a.Gate.done()
        @Override public void release() { release(1); } // RELEASE a.Gate.release()
        void close() { drainPermits(); } // ACQUIRE a.Gate.close()
      }
      class NoLock {
        void release() {}
        void m(java.nio.channels.FileLock file) throws Exception { release(); file.release(); }
      }
      public class C extends Base implements Constants {
        static final Semaphore ALL = new Semaphore(100000); // CREATE a.C.ALL 100000
        private final Object monitor = new Object();
        final Lock lock = new ReentrantLock();
        final ReadWriteLock both = new ReentrantReadWriteLock();
        Object any;
        Semaphore permits = new Semaphore(20, true); // CREATE a.C.permits 20
        private Semaphore hidden;
        Gate gate;
        Runnable early = () -> { synchronized (get()) {} }; // BLOCK a.C.<init>()
        static Runnable first = () -> { synchronized (get()) {} }; // BLOCK a.C.<clinit>()
        Runnable member = new Runnable() {
          public void run() { synchronized (get()) {} } // BLOCK a.C.<init>()
        };
        static Object get() { return new Object(); }
        void viaLocal(int n) { Semaphore s = new Semaphore(n); permits = s; } // CREATE a.C.permits
        void either(Semaphore s) { permits = s != null ? s : new Semaphore(0); } // CREATE a.C.permits 0
        Semaphore made() { return new Semaphore(-1); } // CREATE a.C.made() -1
        void subclass() {
          new Gate(1);
          gate = new Gate(2);
        }
        void take() throws Exception { permits.tryAcquire(2, 1, TimeUnit.DAYS); } // ACQUIRE a.C.permits
        void give() { gate.release(); } // RELEASE a.C.gate
        Runnable reference() { return lock::lock; } // LOCK a.C.lock
        void field() { lock.lock(); lock.unlock(); } // LOCK a.C.lock, UNLOCK a.C.lock
        void local() { Lock l = lock; l.tryLock(); } // LOCK a.C.lock
        void cast() { ((Lock) Objects.requireNonNull(any)).lock(); } // LOCK a.C.any
        void maybe(boolean b) { Lock l = null; if (b) l = lock; l.lock(); } // LOCK a.C.lock
        void side(boolean b) { (b ? both.readLock() : both.writeLock()).lock(); } // LOCK a.C.both
        void mixed(boolean b) { (b ? lock : both.readLock()).lock(); } // LOCK a.C.mixed()
        void given(Lock l) { l.lock(); } // LOCK a.C.given()
        void element(Object[] all) { synchronized (all[0]) {} } // BLOCK a.C.element()
        void inherited() { synchronized (guard) {} } // BLOCK a.Base.guard
        void constant() { synchronized (SHARED) {} } // BLOCK a.Constants.SHARED
        void self() { synchronized (this) {} } // BLOCK a.C
        void literal() { synchronized (Inner.class) {} } // BLOCK a.C$Inner.class
        synchronized void method() {} // METHOD a.C
        static synchronized void shared() {} // METHOD a.C.class
        Runnable lambda(Object o) {
          return () -> new Thread(() -> { synchronized (o) {} }); // BLOCK a.C.lambda()
        }
        Object anonymous(Object o) {
          return new Object() {
            void m() { synchronized (o) {} } // BLOCK a.C.anonymous()
            Object deeper() {
              return new Object() {
                Runnable m() { return () -> { synchronized (get()) {} }; } // BLOCK a.C.anonymous()
              };
            }
          };
        }
        class Inner {
          void m() { synchronized (monitor) {} } // BLOCK a.C.monitor
          void outer() { synchronized (C.this) {} } // BLOCK a.C
          void fill() { hidden = new Semaphore(3); } // CREATE a.C.hidden 3
        }
      }
      """;

  @TempDir Path folder;
  private final Bench bench = new Bench();

  /** For Java 8 the compiler reaches an outer class's private fields through accessors. */
  @ParameterizedTest
  @ValueSource(strings = {"8", "17"})
  void everySiteHasTheNameInItsComment(String release) throws IOException {
    bench.rewriteAll(Bench.compile(folder, "C.java", SOURCE, "--release", release));

    List<String> expected = new ArrayList<>();
    List<String> lines = SOURCE.lines().toList();
    for (int line = 1; line <= lines.size(); line++) {
      String[] parts = lines.get(line - 1).split(" // |, (?=UNLOCK)", -1);
      for (int i = 1; i < parts.length; i++) {
        expected.add(line + " " + parts[i]);
      }
    }
    assertThat(bench.registered())
        .map(NamesTest::describe)
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aSiteHasItsPlaceInTheOriginalCode() throws IOException {
    bench.rewriteAll(Bench.compile(folder, "C.java", SOURCE));

    assertThat(bench.sites.in("a.C", "field"))
        .map(bench.sites::get)
        .map(site -> site.function() + " " + site.file() + " " + site.bci() + " " + site.field())
        .containsExactly("a.C.field C.java 4 true", "a.C.field C.java 13 true");
  }

  @Test
  void eclipsesNamelessLambdasTakeTheNameOfTheMethodThatCapturesThem() throws IOException {
    String source =
        "class E { Runnable outer(Object o) { return () -> { synchronized (o) {} }; } }";
    Bench.compile(folder, "E.java", source);
    ClassWriter writer = new ClassWriter(0);
    SimpleRemapper rename =
        new SimpleRemapper(Opcodes.ASM9, "E.lambda$outer$0(Ljava/lang/Object;)V", "lambda$0");
    new ClassReader(Bench.classesIn(folder).get("E")).accept(new ClassRemapper(writer, rename), 0);

    bench.rewrite(writer.toByteArray());

    assertThat(bench.sites.in("E", "lambda$0"))
        .map(id -> bench.sites.get(id).lock())
        .containsExactly("E.outer()");
  }

  @Test
  void theFinderNamesASubclassByItsCreatorsLine() throws Exception {
    Bench.compile(folder, "C.java", SOURCE);
    SiteFinder finder =
        new ClassFileSiteFinder(
            bench.calls, bench.sites, bench.health, () -> new Class<?>[0], () -> {});
    int line = SOURCE.lines().toList().indexOf("    new Gate(1);") + 1;

    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Class<?> creator = loader.loadClass("a.C");
      Class<?> gate = loader.loadClass("a.Gate");
      assertThat(finder.creation(creator, "subclass", line, gate).lock())
          .isEqualTo("a.C.subclass()");
      assertThat(finder.creation(creator, "subclass", line + 1, gate).lock()).isEqualTo("a.C.gate");
      assertThat(finder.creation(creator, "made", line, gate)).isNull();
    }
  }

  @Test
  void theFinderRegistersWhereThreadsWaitInAJdkClass() {
    SiteFinder finder =
        new ClassFileSiteFinder(
            bench.calls, bench.sites, bench.health, () -> new Class<?>[0], () -> {});
    String queue = ArrayBlockingQueue.class.getName();

    finder.scanJdkClass(queue);
    finder.scanJdkClass("no.such.Class");

    assertThat(bench.sites.in(queue, "put"))
        .map(bench.sites::get)
        .map(site -> site.operation() + " " + site.lock())
        .containsExactly(Operation.LOCK + " " + queue + ".lock");
  }

  private static String describe(Site site) {
    return site.line()
        + " "
        + site.operation()
        + " "
        + site.lock()
        + (site.permits() == null ? "" : " " + site.permits())
        + (site.resize() != Site.Resize.NEVER ? " resizes" : "");
  }
}
