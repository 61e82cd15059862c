package dev.holdup.scan.source;

import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.scan.graph.Backlog;
import dev.holdup.scan.graph.LoopBlock;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link WaitGraph} that its sources are still filling. Each may read what earlier ones added.
 */
public final class GraphDraft {
  public final long now;
  public final Effort effort;
  public final List<Resource> contended = new ArrayList<>();
  public final List<Resource> followed = new ArrayList<>();
  public final List<Holder> holders = new ArrayList<>();
  public final Map<LockStats, PermitCounts> permits = new HashMap<>();

  /** These refer to the application's threads, and so stay out of the finished graph. */
  public final List<BusyExecutor> executors = new ArrayList<>();

  public final List<Holder> wanted = new ArrayList<>();
  public final List<LimitReading> limits = new ArrayList<>();
  public final List<LimitReading> collected = new ArrayList<>();
  public final Map<LockStats, Backlog> backlogs = new HashMap<>();
  public final List<Holder> abandoned = new ArrayList<>();
  public final List<LoopBlock> loopBlocks = new ArrayList<>();
  public final Map<LockStats, Long> blockedLoops = new HashMap<>();

  public GraphDraft(long now, Effort effort) {
    this.now = now;
    this.effort = effort;
  }

  /** Whether only the locks that are waited for are wanted, with their holders. */
  public boolean isGlance() {
    return effort == Effort.GLANCE;
  }

  /** See {@link WaitGraph#quiet}. */
  public boolean isQuiet() {
    return blockedLoops.isEmpty()
        && contended.stream().allMatch(Resource::isSignal)
        && followed.stream().allMatch(resource -> resource.waiters().isEmpty())
        && executors.stream().allMatch(executor -> executor.load().queued() == 0);
  }

  public WaitGraph finish() {
    return new WaitGraph(
        now,
        contended.stream().map(Resource::finished).toList(),
        followed.stream().map(Resource::finished).toList(),
        List.copyOf(holders),
        List.copyOf(wanted),
        List.copyOf(limits),
        List.copyOf(collected),
        Map.copyOf(permits),
        Map.copyOf(backlogs),
        List.copyOf(abandoned),
        List.copyOf(loopBlocks),
        Map.copyOf(blockedLoops),
        isQuiet());
  }
}
