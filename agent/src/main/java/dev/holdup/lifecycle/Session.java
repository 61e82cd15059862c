package dev.holdup.lifecycle;

import dev.holdup.audit.Audit;
import dev.holdup.base.config.MiscasedNames;
import dev.holdup.base.config.Options;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Source;
import dev.holdup.base.model.TraceContext;
import dev.holdup.base.model.TraceSource;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.export.otlp.OtlpExport;
import dev.holdup.export.report.FindingLog;
import dev.holdup.export.report.IncidentLog;
import dev.holdup.export.report.ReportFile;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Probes;
import dev.holdup.instrument.Instrumenter;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.jdk.Handovers;
import dev.holdup.libraries.trace.ApplicationTraces;
import dev.holdup.lifecycle.watch.Preload;
import dev.holdup.lifecycle.watch.Watch;
import dev.holdup.state.site.Sites;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The agent's parts, wired together. Each step notes how it is undone before the next begins, so
 * {@link #close} serves a detach and a start that failed half way alike.
 */
final class Session implements Source {
  private final Instrumentation instrumentation;
  private final Options options;
  private final String version;
  private final Log log;
  private final Health health;
  private final Listeners listeners;
  private final MiscasedNames miscased;
  private final MainSettings mainSettings;
  private final Teardown exports = new Teardown();
  private final Teardown recording = new Teardown();
  private final CountDownLatch settled = new CountDownLatch(1);
  private volatile @Nullable Watch watch;
  private volatile @Nullable Port port;

  Session(Instrumentation instrumentation, Options options, String version, Log log) {
    this.instrumentation = instrumentation;
    this.options = options;
    this.version = version;
    this.log = log;
    this.health = new Health(version);
    this.listeners = new Listeners(health);
    this.miscased = new MiscasedNames(options.tuning(), log::line);
    this.mainSettings = new MainSettings(log::line);
  }

  /**
   * Starts everything.
   *
   * @param needsPort whether to refuse, with nothing changed yet, if the port cannot be had
   */
  void start(boolean attached, boolean needsPort, Instrumenter.Progress progress, Runnable atExit)
      throws IOException, ReflectiveOperationException, Refusal {
    BackgroundTask reading = BackgroundTask.start(() -> readMain(attached));
    BackgroundTask binding = null;
    if (options.port().isPresent()) {
      Port opening = new Port(options, this, mainSettings, log, health);
      port = opening;
      exports.add(opening);
      if (!needsPort) {
        binding =
            BackgroundTask.start(
                () -> {
                  reading.finish();
                  opening.open();
                });
      } else if (!opening.open()) {
        throw new Refusal(opening.status());
      }
    }
    BackgroundTask.start(Preload.ASM::run);
    JavaBase.prepare(instrumentation);
    Preload.RECORDERS.loadAhead();
    reading.finish();
    watch(attached, progress, atExit);
    if (binding != null) {
      binding.finish();
    }
    mainSettings.mainMayRun();
    settled.countDown();
  }

  /** Learns from the main class which code is the application, and what it may set. */
  private void readMain(boolean attached) {
    MainClass main = MainClass.ofThisJvm();
    Application.define(options.app(), main.name());
    if (!attached) {
      mainSettings.beforeMain(main, options.port().isPresent() || options.otlp().isPresent());
    }
  }

  private void watch(boolean attached, Instrumenter.Progress progress, Runnable atExit)
      throws ReflectiveOperationException {
    recording.add(RecordMethods::forget);
    recording.add(new ExitHook(atExit));
    Sites sites = new Sites(Hooks.nextSite);
    Adapters adapters = new Adapters(options.tuning(), Probes.nextProbe);
    Instrumenter instrumenter =
        new Instrumenter(instrumentation, options.tuning(), sites, adapters, health, log);
    instrumenter.noteLoaded();
    Watch starting =
        new Watch(
            options.tuning(),
            sites,
            instrumenter.finder(),
            instrumenter.rewriting(),
            adapters,
            health,
            log,
            listeners,
            traces(),
            new Watch.Mode(attached, options.otlp().isPresent()));
    recording.add(starting);
    startExporters();
    exports.add(starting::stopIncidents);
    starting.start();
    recording.add(instrumenter::uninstall);
    starting.install(instrumentation, () -> instrumenter.install(progress));
    exports.add(() -> adapters.logUnwatched(true, log::line));
    watch = starting;
    exports.add(new Integrations(this, () -> audit(adapters, instrumenter, starting)));
  }

  private static Audit audit(Adapters adapters, Instrumenter instrumenter, Watch watch) {
    Handovers handovers = new Handovers();
    adapters.add(handovers);
    instrumenter.hook(handovers);
    instrumenter.hookAll();
    return watch.audit();
  }

  /**
   * Starts reading the application's spans. Exemplars on {@code /metrics} need them without OTLP
   * too.
   */
  private TraceSource traces() {
    ApplicationTraces traces = new ApplicationTraces();
    recording.add(traces);
    // Able to retransform, like the agent's other transformers: the JVM copies every class once
    // for each of the two kinds in use.
    instrumentation.addTransformer(traces, true);
    recording.add(() -> instrumentation.removeTransformer(traces));
    traces.lookAt(instrumentation.getAllLoadedClasses());
    return traces;
  }

  private void startExporters() {
    listeners.add(new FindingLog(options.log(), log));
    export(new IncidentLog(options.log(), log, System::nanoTime));
    listeners.add(
        new Listener() {
          @Override
          public void found(Finding finding, @Nullable TraceContext parent) {
            miscased.check(Set.of(finding.lock()));
          }
        });
    if (options.otlp().isPresent()) {
      export(
          OtlpExport.start(
              options.otlp().get(), mainSettings::pending, Map.of(), this::snapshot, log, health));
    }
    // Last, so that at exit it comes before any wait for a collector. Either way a last snapshot is
    // taken, which finds and logs what a short program did just before its end.
    if (options.report().isPresent()) {
      export(new ReportFile(options.report().get(), this::snapshot, log, health));
    } else {
      exports.add(this::lookOnceMore);
    }
  }

  /**
   * Takes a last snapshot, unless nothing was ever locked: the first one adds 0.1 s to the exit.
   */
  private void lookOnceMore() {
    if (started().hasSeenLocks()) {
      snapshot();
    } else {
      mainSettings.reportLate();
    }
  }

  private <T extends Listener & AutoCloseable> void export(T exporter) {
    listeners.add(exporter);
    exports.add(exporter);
  }

  /** Waits for the start to be over, since exporters and the port exist before it is. */
  private Watch started() {
    try {
      settled.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Watch current = watch;
    if (current == null) {
      throw new IllegalStateException("the agent did not start");
    }
    return current;
  }

  @Override
  public Profile profile(Profile.View view) {
    return started().profile(view);
  }

  @Override
  public Snapshot snapshot() {
    return checked(started().snapshot());
  }

  @Override
  public Snapshot recentSnapshot() {
    return checked(started().recentSnapshot());
  }

  /**
   * Logs lock names in the options that have the wrong letter case, and properties set too late.
   */
  private Snapshot checked(Snapshot snapshot) {
    miscased.check(snapshot.locks().stream().map(LockSnapshot::lock).collect(Collectors.toSet()));
    mainSettings.reportLate();
    return snapshot;
  }

  /** Null with {@code port=off}. */
  @Nullable Port port() {
    return port;
  }

  /** The start-up line. */
  String status() {
    String serving = port == null ? "no page or metrics with port=off" : port.status();
    return "version " + version + " is watching; " + serving;
  }

  /**
   * Called as the JVM ends. What is still held then is noted only if a report file will show it.
   */
  void exit() {
    try {
      if (options.report().isPresent()) {
        started().noteExit();
      }
    } finally {
      closeExports();
    }
  }

  /** Writes the last report, flushes and frees the port. Returns what went wrong. */
  private List<Throwable> closeExports() {
    settled.countDown();
    return exports.run();
  }

  /** Undoes everything. Returns what went wrong. */
  List<Throwable> close() {
    List<Throwable> failures = closeExports();
    failures.addAll(recording.run());
    return failures;
  }
}
