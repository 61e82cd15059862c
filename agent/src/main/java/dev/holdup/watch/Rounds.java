package dev.holdup.watch;

import dev.holdup.audit.Audit;
import dev.holdup.clock.Clock;
import dev.holdup.diagnose.Diagnosis;
import dev.holdup.follow.Followed;
import dev.holdup.follow.Follower;
import dev.holdup.follow.LoadedClasses;
import dev.holdup.model.Finding;
import dev.holdup.model.Health;
import dev.holdup.model.Listener;
import dev.holdup.model.Profile;
import dev.holdup.model.Snapshot;
import dev.holdup.model.Stall;
import dev.holdup.observe.Attribution;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Effort;
import dev.holdup.observe.LoanScanner;
import dev.holdup.observe.LockScanner;
import dev.holdup.observe.Naming;
import dev.holdup.observe.PreAttachWaits;
import dev.holdup.observe.RecentStacks;
import dev.holdup.observe.Scan;
import dev.holdup.observe.Sweep;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.WholeStacks;
import dev.holdup.profile.Profiler;
import dev.holdup.record.Event;
import dev.holdup.record.Recording;
import dev.holdup.site.Cleanup;
import dev.holdup.site.SiteFinder;
import dev.holdup.snapshot.SeriesTable;
import dev.holdup.snapshot.Snapshots;
import dev.holdup.stall.Stalls;
import dev.holdup.stats.LockStats;
import dev.holdup.thread.CpuTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The watchdog's work, one round at a time. No application thread ever takes this monitor. */
final class Rounds {
  private final Recording recording;
  private final Naming naming;
  private final PreAttachWaits preAttach;
  private final Sweep sweep;
  private final LoanScanner loans;
  private final LockScanner scanner;
  private final Attribution attribution;
  private final RecentStacks recent;
  private final Follower follower;
  private final Profiler profiler;
  private final Diagnosis diagnosis;
  private final Stalls.Finder stalls;
  private final SeriesTable series;
  private final Snapshots snapshots;
  private final CpuTime cpu = new CpuTime();
  private @Nullable Audit audit;
  private List<Finding> outAtExit = List.of();
  private boolean quiet = true;
  private long lastReview;
  private long lastRates;

  Rounds(Recording recording, SiteFinder finder, LoadedClasses classes, Listener listener) {
    this.recording = recording;
    naming = new Naming(recording, finder);
    ThreadStacks stacks = new ThreadStacks(recording.clock, recording.health);
    preAttach = new PreAttachWaits(recording, naming);
    sweep = new Sweep(recording);
    loans = new LoanScanner(recording, stacks, sweep, finder);
    scanner = new LockScanner(recording, naming, preAttach, stacks, sweep, loans);
    recent = new RecentStacks(stacks, recording.clock);
    attribution = new Attribution(recording, stacks, recent);
    follower = new Follower(recording, stacks, recent, classes);
    profiler = new Profiler(recent);
    diagnosis =
        new Diagnosis(
            recording.places,
            recording.clock,
            recording.health,
            stacks,
            recent,
            new WholeStacks(recording, stacks, recent),
            listener,
            recording.adapters::isInsidePool,
            question ->
                classes
                    .named(question.parting().now().frame().getClassName())
                    .map(type -> finder.cleanup(type, question))
                    .orElse(Cleanup.UNKNOWN));
    stalls = new Stalls.Finder(recording, recent, diagnosis.findings, diagnosis.leftBehind);
    series = new SeriesTable(recording, diagnosis.findings);
    snapshots = new Snapshots(recording, diagnosis.findings, series, recent);
    lastReview = recording.clock.now();
    lastRates = lastReview;
  }

  /** For the thread that attaches. */
  synchronized void discover() {
    preAttach.discover();
    loans.parked.discover();
  }

  /** For the thread that attaches, before any class is rewritten. */
  synchronized void noteThreads() {
    follower.discover();
  }

  /** For the thread that attaches. */
  synchronized void nameDiscovered() {
    preAttach.name();
    loans.parked.name();
  }

  /** Looks at the locks that are waited for. */
  synchronized void glance() {
    long now = recording.clock.now();
    List<ContendedLock> contended = scanner.contended();
    attribution.look(contended, now);
    profiler.look(contended, now);
  }

  /** Looks at everything, and brings the findings up to date. */
  synchronized void inspect() {
    inspect(Effort.INSPECTION);
  }

  private record Inspection(Scan scan, Followed followed) {}

  private Inspection inspect(Effort effort) {
    recording.places.forgetUnloaded();
    Scan scan = scanner.scan(effort);
    Followed followed = follower.follow(scan, effort);
    attribution.look(scan);
    // Only the events that are queued now, and not those that come meanwhile.
    for (int left = recording.events.size(); left > 0; left--) {
      Event event = recording.events.poll();
      if (event instanceof Event.JdkWait wait) {
        naming.record(wait);
      } else if (event instanceof Event.WaitSample sample) {
        profiler.take(sample);
      } else if (event != null) {
        if (event instanceof Event.Nesting nesting) {
          sweep.resolveSoon(nesting.call().stack(), scan.now());
        }
        diagnosis.take(event);
      }
    }
    diagnosis.judge(scan, followed);
    if (audit != null) {
      audit.review(diagnosis.hangs(scan, followed));
    }
    profiler.look(scan);
    recent.forgetOld();
    series.review(scan, followed);
    quiet = scan.isQuiet() && followed.awaits().isEmpty();
    recording.countHookErrors();
    return new Inspection(scan, followed);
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
            inspect(Effort.INSPECTION).scan, recording.pools.closed.neverReturned(), exit);
    return !outAtExit.isEmpty();
  }

  /** Whether the last inspection found nobody waiting. */
  synchronized boolean wasQuiet() {
    return quiet;
  }

  synchronized boolean isUnsure() {
    return diagnosis.isUnsure(recording.clock.now());
  }

  synchronized Snapshot snapshot() {
    Inspection found = inspect(Effort.CENSUS);
    List<Stall> now = stalls.find(found.scan, found.followed);
    recording.health.add(Health.Count.CPU_NANOS, cpu.takeUsed());
    return snapshots.take(found.scan, now).withOutAtExit(outAtExit);
  }

  synchronized Profile profile(Profile.View view) {
    return profiler.read(view);
  }

  /** For when a new snapshot would cost too much. Its locks stay as they were at its time. */
  synchronized Snapshot withFindingsNow(Snapshot last) {
    recording.health.add(Health.Count.CPU_NANOS, cpu.takeUsed());
    return new Snapshot(
        last.time(),
        last.started(),
        last.series(),
        last.locks(),
        last.stalls(),
        diagnosis.findings.list(),
        last.unwatched(),
        recording.health.read(),
        outAtExit);
  }

  /** Adapts each name's sampling to its rate. Returns whether any is hot, or lately was. */
  synchronized boolean review() {
    long now = recording.clock.now();
    long elapsed = Math.max(1, now - lastReview);
    lastReview = now;
    long sinceRates = now - lastRates;
    lastRates = sinceRates >= Clock.SECONDS ? now : lastRates;
    if (lastRates == now) {
      recording.samples.relax();
    }
    boolean anyHot = false;
    for (LockStats stats : recording.stats.all()) {
      anyHot |= stats.reviewSampling(elapsed, now);
      if (lastRates == now) {
        stats.reviewTraffic(sinceRates);
      }
    }
    return anyHot;
  }
}
