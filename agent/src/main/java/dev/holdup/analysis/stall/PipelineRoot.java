package dev.holdup.analysis.stall;

import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.PipelineWait;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The end of a chain whose permits are with reactive pipelines: the largest group of them that is
 * known to wait for one thing.
 *
 * @param calls where those wait
 * @param mixed whether any other pipeline holds a permit
 * @param closed whether each waits for the same exhausted pool, so that only a timeout can end it
 */
record PipelineRoot(
    Activity.Doing doing, List<StallStacks.Seen> calls, boolean mixed, boolean closed) {
  /** Each is compared with every waiter. */
  private static final int LOOKED_AT = 128;

  /** Null if the chain ends otherwise, or nothing shows what most of its pipelines wait for. */
  static @Nullable PipelineRoot of(Chain chain, WaitGraph graph) {
    if (chain.end() != Chain.End.PIPELINES) {
      return null;
    }
    List<Holder> all = chain.last().queue().holds().toList();
    List<Holder> holds = all.subList(0, Math.min(all.size(), LOOKED_AT));
    Map<Activity.Doing, List<StallStacks.Seen>> groups = new LinkedHashMap<>();
    int nested = 0;
    for (Holder one : holds) {
      PipelineWait wait = PipelineWait.of(one, graph);
      if (wait != null) {
        nested += wait.nested() ? 1 : 0;
        groups
            .computeIfAbsent(wait.doing(), any -> new ArrayList<>())
            .add(new StallStacks.Seen(one.threadName(), null, null, wait.stack(), graph.now()));
      }
    }
    boolean closed =
        nested == all.size()
            && graph.limits().stream()
                .anyMatch(
                    limit ->
                        limit.limit().equals(all.get(0).lock())
                            && limit.counts().exhausted() > 0
                            && limit.counts().used() == all.size());
    return groups.entrySet().stream()
        .max(Comparator.comparingInt(group -> group.getValue().size()))
        .filter(group -> 2 * group.getValue().size() >= holds.size())
        .map(
            group ->
                new PipelineRoot(
                    group.getKey(),
                    group.getValue(),
                    group.getValue().size() < holds.size(),
                    closed))
        .orElse(null);
  }
}
