package dev.holdup.instrument;

import dev.holdup.base.config.Tuning;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.state.site.Rewriting;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Installs and removes the hooks. Start-up and attach differ only in how much is loaded. */
public final class Instrumenter {
  /** Told how many of the loaded application classes that need rewriting have been dealt with. */
  public interface Progress {
    void report(int done, int total);
  }

  /** Each batch is one pause of the JVM, with a fixed cost and a cost for each class. */
  private static final int BATCH = 256;

  private final Instrumentation instrumentation;
  private final Health health;
  private final Log log;
  private final LockCalls calls;
  private final ClassRewriter rewriter;
  private final JdkTransformer jdk;
  private final ApplicationTransformer application;
  private final ProbeTransformer probes;
  private final Detail detail;
  private final Rewrites rewrites;
  private final BackgroundTask warmUp;

  public Instrumenter(
      Instrumentation instrumentation,
      Tuning tuning,
      Sites sites,
      Adapters adapters,
      Health health,
      Log log) {
    this.instrumentation = instrumentation;
    this.health = health;
    this.log = log;
    this.calls = LockCalls.of(tuning.kinds(), tuning.pools());
    this.jdk = new JdkTransformer(tuning.kinds(), health);
    this.warmUp = BackgroundTask.start(this::warmUp);
    this.detail = new Detail(tuning.fullDetail(), tuning.locks().keySet());
    this.rewriter = new ClassRewriter(calls, detail, sites, health);
    this.application = new ApplicationTransformer(tuning.scope(), rewriter, sites, health);
    this.probes = new ProbeTransformer(adapters, calls);
    this.rewrites =
        new Rewrites(
            calls, detail, sites, health, instrumentation::getAllLoadedClasses, this::rewrite);
  }

  private void warmUp() {
    jdk.readTemplates();
    WarmUp.run();
  }

  public SiteFinder finder() {
    return rewrites.finder;
  }

  public Rewriting rewriting() {
    return rewrites;
  }

  /**
   * Hooks the JDK, the classes that are loaded and those that will be.
   *
   * @throws IllegalStateException if the JDK's classes cannot be hooked; call {@link #uninstall}
   */
  public void install(Progress progress) {
    warmUp.finish();
    Set<Class<?>> seen = new HashSet<>();
    List<Class<?>> pending = new ArrayList<>();
    int done;
    try (Prescan prescan = new Prescan(calls, detail, rewriter)) {
      // Nearly all of the reading is done here, before the JVM discards its compiled code.
      findLocking(prescan, seen, pending);
      progress.report(0, pending.size());
      // Until the JDK is hooked, nothing would consume the site that a rewritten call announces.
      application.skipNewClasses(true);
      instrumentation.addTransformer(application, true);
      instrumentation.addTransformer(probes, true);
      // Classes loaded meanwhile would otherwise cost the JVM a second pause.
      findLocking(prescan, seen, pending);
      done = hookJdk(pending.subList(0, Math.min(BATCH, pending.size())));
      application.skipNewClasses(false);
      findLocking(prescan, seen, pending);
    }
    if (done > 0) {
      progress.report(done, pending.size());
    }
    retransformInBatches(pending, done, "rewrite", progress);
  }

  /**
   * Tells {@link Application} of the classes that are loaded, before any stack is read. The main
   * class says which jar counts, and a proxy needs its interfaces to be known.
   */
  public void noteLoaded() {
    List<Class<?>> inOrder = new ArrayList<>();
    List<Class<?>> proxies = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (Application.isMain(type.getName())) {
        application.note(type);
      } else {
        (type.getSuperclass() == Proxy.class ? proxies : inOrder).add(type);
      }
    }
    inOrder.addAll(proxies);
    for (Class<?> type : inOrder) {
      application.note(type);
    }
  }

  private void findLocking(Prescan prescan, Set<Class<?>> seen, List<Class<?>> found) {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (seen.add(type) && instrumentation.isModifiableClass(type)) {
        application.note(type);
        if (probes.covers(type) || (application.covers(type) && prescan.mayLock(type))) {
          found.add(type);
        }
      }
    }
  }

  /** Puts in the probes of an adapter that was added after {@link #install}. */
  public void hook(Adapter adapter) {
    Set<String> names = adapter.probes.stream().map(Probe::className).collect(Collectors.toSet());
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (names.contains(type.getName())) {
        loaded.add(type);
      }
    }
    rewrite(loaded);
  }

  /** Gives every lock and monitor its hooks, for good. */
  public void hookAll() {
    if (detail.makeFull()) {
      rewrite(rewrites.outOfLine());
    }
  }

  private void rewrite(List<Class<?>> classes) {
    retransformInBatches(classes, 0, "rewrite", (done, total) -> {});
  }

  /** Restores every class. Frames that are running keep the code that they started with. */
  public void uninstall() {
    rewrites.stop();
    instrumentation.removeTransformer(application);
    boolean probed = instrumentation.removeTransformer(probes);
    boolean hooked = instrumentation.removeTransformer(jdk);
    List<Class<?>> changed = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (application.hasRewritten(type) || (probed && probes.covers(type))) {
        changed.add(type);
      }
    }
    if (hooked) {
      changed.addAll(jdk.classes());
    }
    retransformInBatches(changed, 0, "restore", (done, total) -> {});
  }

  /**
   * Retransforms the JDK's locks together with a first batch of application classes. After an
   * attach, the first retransformation discards all compiled code, so later batches are rewritten
   * in the interpreter while the compilers are busy with the application.
   *
   * @param along the application classes to include
   * @return how many of them were retransformed
   */
  private int hookJdk(List<Class<?>> along) {
    instrumentation.addTransformer(jdk, true);
    List<Class<?>> both = new ArrayList<>(jdk.classes());
    both.addAll(along);
    boolean together = refusal(both) == null;
    Throwable failure = together ? null : refusal(jdk.classes());
    failure = failure != null ? failure : jdk.failure();
    if (failure != null) {
      throw new IllegalStateException("cannot hook this JDK's locks: " + failure, failure);
    }
    health.add(Count.CLASSES_REWRITTEN, jdk.classes().size());
    return together ? along.size() : 0;
  }

  private void retransformInBatches(
      List<Class<?>> classes, int done, String verb, Progress progress) {
    List<String> failures = new ArrayList<>();
    for (int from = done; from < classes.size(); from += BATCH) {
      int to = Math.min(from + BATCH, classes.size());
      retransform(classes.subList(from, to), failures);
      progress.report(to, classes.size());
    }
    if (!failures.isEmpty()) {
      log.line(
          "could not "
              + verb
              + " "
              + failures.size()
              + " of "
              + classes.size()
              + " classes; the first is "
              + failures.get(0));
    }
  }

  /** The JVM takes all of a batch or none of it, so halving finds the classes that it refuses. */
  private void retransform(List<Class<?>> batch, List<String> failures) {
    Throwable refusal = refusal(batch);
    if (refusal != null && batch.size() == 1) {
      health.skipped(Count.CLASSES_SKIPPED, batch.get(0).getName(), refusal.toString());
      failures.add(batch.get(0).getName() + ": " + refusal);
    } else if (refusal != null) {
      retransform(batch.subList(0, batch.size() / 2), failures);
      retransform(batch.subList(batch.size() / 2, batch.size()), failures);
    }
  }

  /** Retransforms the classes. Returns why the JVM would not, or null. */
  private @Nullable Throwable refusal(List<Class<?>> batch) {
    try {
      instrumentation.retransformClasses(batch.toArray(new Class<?>[0]));
      return null;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      return e;
    }
  }
}
