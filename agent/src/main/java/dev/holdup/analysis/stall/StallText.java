package dev.holdup.analysis.stall;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Stall;
import dev.holdup.base.model.Terms;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;

/** Tells a chain in one sentence. */
final class StallText {
  /** From this age, the sentence says how old the root's stack is. */
  private static final long DATED = 5 * Clock.SECONDS;

  private final Chain chain;
  private final Roots.Root root;
  private final Clock clock;
  private final long now;

  StallText(Chain chain, Roots.Root root, Clock clock, long now) {
    this.root = root;
    this.chain = chain;
    this.clock = clock;
    this.now = now;
  }

  /**
   * The sentence.
   *
   * @param head the first link as it is published, with its counts
   */
  String message(Stall.Link head) {
    List<Chain.Hop> links = chain.links();
    List<String> parts = new ArrayList<>(List.of(head(head)));
    for (int i = 1; i < links.size(); i++) {
      int count = links.get(i).through().size();
      parts.add(
          holders(links.get(i - 1), count)
              + (count == 1 ? " waits for " : " wait for ")
              + object(links.get(i).queue().stats, count));
    }
    parts.add(end());
    return String.join("; ", parts) + '.';
  }

  private String head(Stall.Link head) {
    LockStats stats = chain.links().get(0).queue().stats;
    String refused = Prose.counted(head.refused(), "caller") + " in the last minute";
    if (chain.links().get(0).queue().blockedLoops) {
      return "Connections"
          + (head.waiters() == 0 ? "" : " and " + Prose.counted(head.waiters(), "task"))
          + " wait for "
          + stats.name;
    } else if (head.waiters() == 0) {
      return stats.name + " has refused " + refused;
    }
    boolean one = head.waiters() == 1;
    boolean threads = chain.links().get(0).through().stream().allMatch(Waiter::stopsItsThread);
    return Prose.counted(
            head.waiters(), stats.kind == Kind.EXECUTOR ? "task" : threads ? "thread" : "request")
        + (one ? " waits for " : " wait for ")
        + (stats.kind == Kind.EXECUTOR
            ? "a thread of " + stats.name
            : object(stats, head.waiters()))
        + (head.refused() > 0 ? ", which has refused " + refused : "");
  }

  private static String object(LockStats stats, int waiters) {
    boolean one = waiters == 1;
    return switch (stats.kind) {
      case FUTURE -> one ? "a future" : "futures";
      case THREAD -> one ? "a thread to end" : "threads to end";
      case EXECUTOR -> (one ? "a task that is" : "tasks that are") + " queued in " + stats.name;
      case CLASS_INIT -> "the initialiser of " + stats.name;
      case CARRIER -> "a carrier";
      case POOL -> stats.terms().one() + " from " + stats.name;
      default -> stats.name;
    };
  }

  /** So many of those who are in the way of this link. */
  private static String holders(Chain.Hop link, int count) {
    int all = link.blockers().threads.size();
    Kind kind = link.queue().stats.kind;
    boolean several = link.through().size() > 1 && (kind == Kind.FUTURE || kind == Kind.THREAD);
    String noun =
        switch (kind) {
          case FUTURE -> "task";
          case EXECUTOR -> link.queue().blockedLoops ? "blocked event loop" : "thread";
          case THREAD, CLASS_INIT -> "thread";
          case CARRIER -> "pinned thread";
          default -> "holder";
        };
    return (count < all ? count + " of " : "")
        + (kind == Kind.CARRIER || kind == Kind.THREAD ? "the " : several ? "their " : "its ")
        + (all == 1 ? "" : all + " ")
        + (link.blockers().guessed ? "likely " : "")
        + noun
        + (all == 1 ? "" : "s");
  }

  private String end() {
    Where known = root.where();
    String where =
        known == null || known.site().equals(Where.UNKNOWN.site()) ? "" : " in " + known.line();
    Activity.Doing doing = root.doing();
    if (doing != null && root.basis() == Roots.Shown.SEEN_BEFORE) {
      return "its holders keep changing, and were " + often() + doing.words() + where + dated();
    }
    boolean one = chain.root().size() == 1;
    Terms terms = chain.last().queue().stats.terms();
    String units = "its " + terms.unit + 's';
    String release = terms.release + (terms == Terms.LOCK ? " it" : " them");
    String taken =
        (terms == Terms.LOCK ? "it was " : units + " were ")
            + (root.basis() == Roots.Shown.GUESSED ? "likely " : often())
            + terms.acquired
            + where;
    return switch (chain.end()) {
      case UNKNOWN -> "who holds it is not known";
      case LEAKED ->
          (where.isEmpty() ? units + " are in use" : taken)
              + ", and no running call is going to "
              + release;
      case LEFT_BEHIND -> taken + " by threads that have since moved on or ended";

      case REQUESTS -> taken + " by asynchronous requests that are still under way";
      case PIPELINES ->
          doing == null
              ? taken + " by reactive pipelines, and Holdup cannot see what those wait for"
              : pipelines() + often() + doing.words() + where;
      case HANDED_ON -> taken + " and handed on to other code, which has yet to " + release;
      case CYCLE ->
          subject()
              + (one ? " waits" : " wait")
              + (doing == null ? "" : where)
              + " for something further up this chain, so the waits form a cycle";
      case ROOT ->
          doing == null
              ? unseen(one, where)
              : subject()
                  + held()
                  + (one ? " is " : " are ")
                  + often()
                  + doing.words()
                  + where
                  + dated()
                  + (doing.ownerless()
                      ? ". Holdup cannot tell which thread should end that wait"
                      : "");
    };
  }

  private String pipelines() {
    long count = chain.last().queue().holds().count();
    return count == 1 ? "its holder is " : "its " + count + " holders are ";
  }

  private String unseen(boolean one, String where) {
    return subject()
        + (where.isEmpty() ? "" : " acquired it" + where + ", and")
        + (one ? " has" : " have")
        + " not been sampled"
        + (where.isEmpty() ? " yet" : " since");
  }

  private String often() {
    return root.mixed() ? "most often " : "";
  }

  private String dated() {
    long age = now - root.time();
    return age < DATED ? "" : ", as seen " + Prose.duration(age) + " ago";
  }

  private String subject() {
    List<ThreadState> root = chain.root();
    String holders = holders(chain.last(), root.size());
    return root.size() == 1 ? holders + ", \"" + root.get(0).name() + "\"," : holders;
  }

  private String held() {
    long age = clock.age(chain.last().blockers().heldSince(chain.root()).orElse(now), now);
    return chain.root().size() == 1 && age >= Clock.SECONDS
        ? " has held it for " + Prose.duration(age) + " and"
        : "";
  }

  /** What the root's largest group is doing. */
  String state() {
    Activity.Doing doing = root.doing();
    if (doing != null && chain.end() != Chain.End.CYCLE) {
      return doing.words();
    }
    return switch (chain.end()) {
      case UNKNOWN -> "not known";
      case LEAKED -> "not returned";
      case LEFT_BEHIND -> "moved on or ended";
      case HANDED_ON -> "handed on";
      case PIPELINES -> "with reactive pipelines";
      case REQUESTS -> "with requests under way";
      case CYCLE -> "waiting in a cycle";
      case ROOT -> Stall.Root.NOT_SEEN;
    };
  }
}
