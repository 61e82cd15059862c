package dev.holdup.analysis.loops;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Prose;
import dev.holdup.scan.graph.LoopBlock;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds up how long the event loops of each group were blocked at each line, in the last minute. */
public final class BlockingLines {
  private static final long WINDOW = 60 * Clock.SECONDS;
  private static final long TOO_LONG = Clock.SECONDS;
  private static final int MOST_LINES = Budget.FINDINGS.entries();
  private static final int MOST_NAMES = 8;

  /** The blocks of so long share one entry, which leaves the window with the first of them. */
  private static final long SLICE = 2 * Clock.SECONDS;

  private record Key(LockStats group, String site) {}

  private record Slice(long time, long nanos) {}

  /** One line at which the loops of one group block. */
  public static final class Line {
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final Set<String> threads = new LinkedHashSet<>();
    private LoopBlock latest;
    private Where where;

    /** The most time that one window has had. */
    private long worst;

    private Line(LoopBlock first, Where where) {
      this.latest = first;
      this.where = where;
    }

    public LockStats group() {
      return latest.group();
    }

    public Where where() {
      return where;
    }

    /** The latest stack, from the line outwards. */
    public List<StackTraceElement> frames() {
      return Where.fromSite(null, latest.stack());
    }

    /** The names of the first few loops that blocked here. */
    public List<String> threads() {
      return List.copyOf(threads);
    }

    public String message() {
      return (threads.size() == 1
              ? "The event loop \"" + threads.iterator().next() + "\" was"
              : "Event loops of " + group().name + " were")
          + " blocked in "
          + where.line()
          + " for "
          + Prose.duration(worst)
          + " in all, "
          + latest.doing()
          + ". A blocked loop serves none of its connections."
          + " Use a call that does not block, or move this one to a thread for blocking work, as"
          + " Reactor's boundedElastic() and Vert.x's executeBlocking() do.";
    }

    private void add(LoopBlock block, Where at, long now) {
      Slice slice =
          !slices.isEmpty() && now - slices.getLast().time < SLICE
              ? slices.removeLast()
              : new Slice(now, 0);
      slices.addLast(new Slice(slice.time, slice.nanos + block.nanos()));
      worst = Math.max(worst, slices.stream().mapToLong(Slice::nanos).sum());
      latest = block;
      where = at;
      if (threads.size() < MOST_NAMES) {
        threads.add(block.thread().name());
      }
    }
  }

  private final Places places;
  private final Map<Key, Line> lines = new LinkedHashMap<>();

  public BlockingLines(Places places) {
    this.places = places;
  }

  /** Adds the blocks of one inspection, and forgets those that are over a minute old. */
  public void add(List<LoopBlock> blocks, long now) {
    lines.values().forEach(line -> line.slices.removeIf(slice -> now - slice.time > WINDOW));
    lines.values().removeIf(line -> line.slices.isEmpty());
    for (LoopBlock block : blocks) {
      Where where = Where.inApplication(places, null, block.stack());
      Key key = new Key(block.group(), where.site());
      if (!lines.containsKey(key) && lines.size() >= MOST_LINES) {
        dropTheLeast();
      }
      lines.computeIfAbsent(key, first -> new Line(block, where)).add(block, where, now);
    }
  }

  private void dropTheLeast() {
    lines.values().stream()
        .min(Comparator.comparingLong(line -> line.worst))
        .ifPresent(lines.values()::remove);
  }

  /** The lines that have reached a second, until a minute passes in which no loop blocks there. */
  public List<Line> faulty() {
    return lines.values().stream().filter(line -> line.worst >= TOO_LONG).toList();
  }
}
