package dev.holdup.lifecycle.watch;

import dev.holdup.analysis.Diagnosis;
import dev.holdup.analysis.Episodes;
import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.analysis.incident.Incidents;
import dev.holdup.analysis.profile.Attribution;
import dev.holdup.analysis.profile.Profiler;
import dev.holdup.analysis.series.DetailReview;
import dev.holdup.analysis.series.SeriesTable;
import dev.holdup.analysis.series.Snapshots;
import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.analysis.stall.StallFinder;
import dev.holdup.audit.Audit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.hooks.Hooks;
import dev.holdup.record.events.Event;
import dev.holdup.scan.Scanner;
import dev.holdup.scan.follow.Follower;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.ThreadCapture;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.limits.ExecutorFinder;
import dev.holdup.scan.source.Effort;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.Sweep;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The watchdog's work, one round at a time. No application thread ever takes this monitor. */
final class Rounds {
  private final Wiring parts;
  private final StackCache stacks;
  private final Sweep sweep;
  private final Scanner scanner;
  private final Follower follower;
  private final ExecutorFinder executors;
  private final Attribution attribution;
  private final Profiler profiler;
  private final Episodes episodes;
  private final Findings findings;
  private final Diagnosis diagnosis;
  private final StallFinder stalls;
  private final Incidents incidents;
  private final SeriesTable series;
  private final DetailReview detail;
  private final Snapshots snapshots;
  private final CpuTime cpu = new CpuTime();
  private @Nullable ThreadCapture attach;
  private @Nullable Audit audit;
  private List<Finding> outAtExit = List.of();
  private boolean quiet = true;
  private boolean crowded;
  private int hookErrors;
  private long lastReview;
  private long lastRates;

  Rounds(Wiring parts, LoadedClasses classes, Listener listener) {
    this.parts = parts;
    Clock clock = parts.clock;
    Places places = parts.places;
    ThreadStacks looks = new ThreadStacks(clock, parts.health);
    stacks = new StackCache(looks, parts.threads, clock);
    sweep = new Sweep(parts.threads, parts.limits.semaphores, parts.health);
    scanner =
        new Scanner(
            parts.threads,
            places,
            parts.stats,
            parts.names,
            parts.limits,
            parts.knownLocks,
            parts.adapters,
            clock,
            parts.timings,
            parts.health,
            parts.waitNames,
            parts.shortWaits,
            sweep,
            looks,
            stacks,
            parts.loops);
    follower =
        new Follower(
            parts.threads, parts.stats, parts.adapters.asyncTasks, clock, looks, stacks, classes);
    executors = new ExecutorFinder(parts.limits.executors, parts.adapters);
    attribution = new Attribution(parts.stats, places, parts.timings, stacks);
    incidents = new Incidents(parts.stats.tuning.stall(), clock, listener);
    profiler = new Profiler(stacks, places, incidents);
    episodes = new Episodes(places, clock, listener);
    findings = new Findings(clock, parts.health, listener);
    diagnosis =
        new Diagnosis(
            findings,
            places,
            clock,
            stacks,
            parts.adapters::isInsidePool,
            question ->
                classes
                    .named(question.divergence().now().frame().getClassName())
                    .map(type -> parts.finder.cleanup(type, question))
                    .orElse(Cleanup.UNKNOWN));
    stalls = new StallFinder(parts.stats, places, clock, stacks, findings);
    series = new SeriesTable(parts.stats, parts.health, findings);
    detail = new DetailReview(parts.stats, places, series, stacks, parts.rewriting);
    snapshots =
        new Snapshots(parts.stats.tuning.kinds(), clock, parts.health, findings, series, stacks);
    hookErrors = parts.earlierHookErrors;
    lastReview = clock.now();
    lastRates = lastReview;
  }

  /** For the thread that attaches, before any class is rewritten. */
  synchronized void beginAttach() {
    attach = new ThreadCapture(parts.threads, new ThreadStacks(parts.clock, parts.health));
    List<ThreadCapture.Captured> threads = attach.take();
    scanner.discover(threads);
    follower.discover(threads, parts.clock.now());
  }

  /** For the same thread afterwards. It also finds those that began to wait in between. */
  synchronized void finishAttach() {
    List<ThreadCapture.Captured> threads = Objects.requireNonNull(attach).take();
    attach = null;
    scanner.discover(threads);
    parts.markSitesKnown();
    scanner.nameDiscovered(threads);
  }

  synchronized WaitGraph graph(Effort effort) {
    GraphDraft graph = new GraphDraft(parts.clock.now(), effort);
    scanner.addTo(graph);
    follower.addTo(graph);
    return graph.finish();
  }

  /** Charges the waiting to the holders of the locks that are waited for. */
  synchronized void glance() {
    WaitGraph graph = graph(Effort.GLANCE);
    charge(graph);
    crowded = stalls.isCrowded(graph);
    detail.rewriteContended(graph);
  }

  /** Finds out why event loops stand still. Returns whether any is blocked. */
  synchronized boolean lookAtLoops() {
    return scanner.lookAtLoops();
  }

  synchronized void charge(WaitGraph graph) {
    attribution.chargeWaits(graph);
    profiler.chargeWaits(graph);
  }

  /** Looks at everything, and brings the findings and the incidents up to date. */
  synchronized void inspect() {
    inspect(Effort.INSPECTION);
  }

  private record Inspection(WaitGraph graph, List<FoundStall> stalls) {}

  private Inspection inspect(Effort effort) {
    parts.places.forgetUnloaded();
    WaitGraph graph = graph(effort);
    attribution.chargeWaits(graph);
    attribution.chargeRejections(graph);
    Verdicts verdicts = diagnosis.judge(graph, takeEvents(graph.now()));
    if (audit != null) {
      audit.review(diagnosis.hangs(graph), graph);
    }
    // After the detectors, whose stacks come first when looks are scarce.
    profiler.chargeWaits(graph);
    profiler.chargeQueues(graph);
    stacks.forgetOld();
    series.review(graph);
    // After the series, whose review brings each name's waiting time up to date.
    List<FoundStall> found = stalls.find(graph, verdicts, effort == Effort.CENSUS);
    incidents.review(found, graph);
    detail.rewriteContended(graph);
    if (!incidents.isBusy()) {
      detail.restoreHarmless(graph.now());
    }
    parts.stats.all().forEach(stats -> stats.demand.settle(graph.now()));
    crowded = false;
    quiet = graph.quiet() && !incidents.isBusy();
    int errors = Math.max(hookErrors, Hooks.errors);
    parts.health.add(Health.Count.ERRORS_RECORDER, errors - (long) hookErrors);
    hookErrors = errors;
    return new Inspection(graph, found);
  }

  /** Deals with the events that are queued now, and returns them for the detectors. */
  private List<Event> takeEvents(long now) {
    List<Event> events =
        Stream.generate(parts.events::poll)
            .limit(parts.events.size())
            .filter(Objects::nonNull)
            .toList();
    for (Event event : events) {
      if (event instanceof Event.UnnamedWait wait) {
        parts.waitNames.record(wait);
      } else if (event instanceof Event.WaitSample sample) {
        profiler.take(sample);
      } else if (event instanceof Event.Refusal refusal) {
        profiler.take(refusal);
        stalls.take(refusal, now);
      } else if (event instanceof Event.Nesting nesting) {
        sweep.resolveSoon(nesting.call().stack(), now);
      } else {
        episodes.take(event);
      }
    }
    return events;
  }

  /** For the thread of the first test. The review puts the end of sampling in force. */
  synchronized void audit(Audit started) {
    audit = started;
    review();
  }

  /** For the thread that exits. Returns whether anything is out that was taken before then. */
  synchronized boolean noteOutAtExit(long exit) {
    outAtExit =
        diagnosis.outAtExit(
            inspect(Effort.INSPECTION).graph, parts.limits.pools.closed.neverReturned(), exit);
    return !outAtExit.isEmpty();
  }

  /** For the thread that exits or detaches, before the exporters close. */
  synchronized void stopIncidents() {
    if (incidents.isBusy()) {
      inspect();
    }
    incidents.stop();
  }

  /** Whether the last inspection found nobody waiting, and no stall that it has to follow. */
  synchronized boolean wasQuiet() {
    return quiet;
  }

  /** Whether callers are held up, or a glance since the last inspection says that they may be. */
  synchronized boolean isTroubled() {
    return crowded || incidents.isBusy();
  }

  synchronized boolean isUnsure() {
    return diagnosis.isUnsure(parts.clock.now());
  }

  synchronized Snapshot snapshot() {
    Inspection found = inspect(Effort.CENSUS);
    List<Stall> now = found.stalls.stream().map(FoundStall::stall).toList();
    parts.health.add(Health.Count.CPU_NANOS, cpu.takeUsed());
    return incidents.addTo(snapshots.take(found.graph, now)).withOutAtExit(outAtExit);
  }

  synchronized Profile profile(Profile.View view) {
    return profiler.read(view);
  }

  /** For when a new snapshot would cost too much. Its locks stay as they were at its time. */
  synchronized Snapshot withFindingsNow(Snapshot last) {
    parts.health.add(Health.Count.CPU_NANOS, cpu.takeUsed());
    return incidents.addTo(
        new Snapshot(
            last.time(),
            last.started(),
            last.series(),
            last.locks(),
            last.stalls(),
            List.of(),
            List.of(),
            findings.list(),
            last.unwatched(),
            parts.health.read(),
            outAtExit));
  }

  /** Adapts each name's sampling to its rate. Returns whether any is hot, or lately was. */
  synchronized boolean review() {
    executors.run();
    long now = parts.clock.now();
    long elapsed = Math.max(1, now - lastReview);
    lastReview = now;
    long sinceRates = now - lastRates;
    lastRates = sinceRates >= Clock.SECONDS ? now : lastRates;
    if (lastRates == now) {
      parts.timings.samples.relax();
    }
    boolean anyHot = false;
    for (LockStats stats : parts.stats.all()) {
      anyHot |= stats.reviewSampling(elapsed, now);
      if (lastRates == now) {
        stats.reviewTraffic(sinceRates);
        stats.lately.load.note(stats, now);
      }
    }
    return anyHot;
  }
}
