package dev.holdup.record.pools;

import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.PipelineStacks;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that a reactive borrow is part of, innermost first: the one that borrows, and then any
 * around it, such as a transaction. It is complete before another thread sees it.
 */
public final class Origin {
  private final List<CallStack> assemblies = new ArrayList<>(2);

  /** Who gets each call's result. That tells one request from another with the same stack. */
  private final List<WeakReference<Object>> subscribers = new ArrayList<>(2);

  /** Returns how many calls it has now. */
  int add(CallStack assembly, Object subscriber) {
    assemblies.add(assembly);
    subscribers.add(new WeakReference<>(subscriber));
    return assemblies.size();
  }

  /** The stack of the borrow, continued by those of the calls. */
  public CallStack behind(CallStack borrow) {
    return PipelineStacks.join(borrow, assemblies);
  }

  /** Whether this borrow is made inside the call that made the other. */
  public boolean isInside(Origin other) {
    Object outer = other.subscribers.get(0).get();
    for (int i = 1; outer != null && i < subscribers.size(); i++) {
      if (subscribers.get(i).refersTo(outer)) {
        return true;
      }
    }
    return false;
  }
}
