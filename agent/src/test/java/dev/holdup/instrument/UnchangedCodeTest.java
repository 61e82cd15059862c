package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Kind;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.libraries.Application;
import dev.holdup.state.site.Hooking;
import dev.holdup.state.site.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which of a library's code the transformer leaves alone under {@code detail=auto}. */
class UnchangedCodeTest {
  private final Bench bench =
      new Bench(EnumSet.allOf(Kind.class), Scope.ALL, 1, new Detail(false, Set.of()));
  @TempDir Path folder;

  @BeforeEach
  void defineTheApplication() {
    Application.define(List.of("com.acme."), "");
  }

  private boolean isRewritten(String body) throws IOException {
    String source =
        """
        package lib;
        import java.util.concurrent.*;
        import java.util.concurrent.locks.*;
        class Cache {
          final Lock lock = new ReentrantLock();
          final ReadWriteLock both = new ReentrantReadWriteLock();
          final Semaphore permits = null;
          int count;
          boolean work() { return true; }
          void run() throws Exception { %s }
        }
        """
            .formatted(body);
    return !bench.rewriteAll(Bench.compile(folder, "Cache.java", source)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "synchronized (this) { work(); }",
        "lock.lock(); try { work(); } finally { lock.unlock(); }",
        "lock.lock(); try { if (work()) return; work(); } finally { lock.unlock(); work(); }",
        "try { lock.lockInterruptibly(); work(); } finally { lock.unlock(); }",
        "if (lock.tryLock()) { try { work(); } finally { lock.unlock(); } }",
        "if (!lock.tryLock(1, TimeUnit.SECONDS)) return; try { work(); } finally { lock.unlock(); }",
        "both.readLock().lock(); try { work(); } finally { both.readLock().unlock(); }",
        "lock.lock(); try { work(); } finally { work(); lock.unlock(); }",
        "if (lock.tryLock()) finish(); } private void finish() { try { work(); } finally { lock.unlock(); }",
        "lock.lock(); count++; lock.unlock();"
      })
  void codeThatCannotLeakStaysAsItIs(String body) throws IOException {
    assertThat(isRewritten(body)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lock.lock();",
        "lock.lock(); work(); lock.unlock();",
        "lock.lock(); work(); try { work(); } finally { lock.unlock(); }",
        "lock.lock(); try { work(); } finally { count++; } work(); lock.unlock();",
        "lock.lock(); try { work(); } finally { if (count > 0) lock.unlock(); }",
        "lock.lock(); try { work(); } catch (RuntimeException e) { count++; } lock.unlock();",
        "lock.lock(); try { work(); } finally { both.readLock().unlock(); }",
        "if (lock.tryLock()) { if (count > 0) return; try { work(); } finally { lock.unlock(); } }",
        "lock.lock(); hurry(); } private void hurry() { work(); lock.unlock();",
        "Runnable later = lock::lock;",
        "permits.acquire(); try { work(); } finally { permits.release(); }"
      })
  void codeThatCanLeakIsRewritten(String body) throws IOException {
    assertThat(isRewritten(body)).isTrue();
  }

  @Test
  void aClassWithOnlyMonitorsIsNotReadButNamesItsOwn() throws IOException {
    isRewritten(
        "synchronized (this) { synchronized (Cache.class) { synchronized (lock) { work(); } } }");
    assertThat(bench.sites.has("lib.Cache", Hooking.UNREAD)).isTrue();
    assertThat(bench.registered())
        .extracting(Site::lock)
        .containsExactly("lib.Cache", "lib.Cache.class");
  }

  @Test
  void onlyTheSitesOfAWantedLockGetHooks() throws IOException {
    bench.detail.decide(Map.of("lib.Cache.lock", true));
    assertThat(isRewritten("synchronized (this) { synchronized (lock) { work(); } }")).isTrue();
    assertThat(
            bench.sites.classesWith(
                (site, hooking) ->
                    site.lock().equals("lib.Cache.lock") != (hooking == Hooking.HOOKED)))
        .isEmpty();
  }
}
