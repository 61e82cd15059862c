package dev.holdup.record.pools;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.budget.Room;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.Operators;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.Assembler;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.PipelineStacks;
import org.jspecify.annotations.Nullable;

/**
 * Where the application assembled its reactive pipelines. The stack of an assembly is filed under a
 * function that the pipeline was made with. Its subscribers refer to that function too, so a borrow
 * finds the stack by going downstream from the pool's own subscriber.
 *
 * <p>The oldest versions tested are Spring 5.3.1 with Reactor 3.4.0, Reactor Netty 1.0.1 and
 * r2dbc-pool 0.8.5. The newest are Spring 7.1.0 with 3.9.0, 1.4.0 and 1.0.2 of those.
 */
public final class Assemblies {
  /** How far into a publisher's sources its own functions may lie. */
  private static final int MOST_SOURCES = 6;

  private static final int MOST_SUBSCRIBERS = 256;

  /** The call that borrows, and those around it. */
  private static final int MOST_CALLS = 4;

  /** After each assembly, so many borrows look for theirs although their pool is too busy. */
  private static final int SEARCHES = 2;

  /** Collections may be rare. Past this size, entries are dropped once they are {@link #STALE}. */
  private static final int CROWDED = 1024;

  private static final long STALE = 2 * Clock.SECONDS;

  private static final class Assembly extends WeakTable.Entry<Object, Assembly> {
    final Peer peer;
    volatile CallStack stack;
    volatile long time = Hooks.tick;

    Assembly(Object key, Peer peer, CallStack stack) {
      super(key);
      this.peer = peer;
      this.stack = stack;
    }
  }

  private final WeakTable<Object, Assembly> table =
      new WeakTable<>(new Room(Budget.PENDING_BORROWS));
  private final RateLimit stacks = Rate.STACKS_OF_ASSEMBLIES.limit();

  /** Threads race for it, which only changes which borrows have a line. */
  private int searches;

  /** A library's call returns this publisher, which has closures that were made for it alone. */
  public void assembled(Assembler library, Object publisher) {
    CallStack stack = stacks.take(Hooks.tick) ? PipelineStacks.assembling() : null;
    Object operator = publisher;
    for (int i = 0; stack != null && operator != null && i < MOST_SOURCES; i++) {
      operator = file(operator, library.peer, stack, false) ? null : Operators.source(operator);
    }
  }

  /** This operator is applied to a pool's own publisher, perhaps by the application. */
  public void applied(Assembler library, Object operator) {
    Object first = Operators.functions(operator) == 0 ? null : Operators.function(operator, 0);
    if (first != null && isApplications(first) && stacks.take(Hooks.tick)) {
      CallStack stack = PipelineStacks.assembling();
      if (stack != null) {
        file(operator, library.peer, stack, true);
      }
    }
  }

  private static boolean isApplications(Object function) {
    return Application.contains(function.getClass().getName());
  }

  /** Returns whether the operator has any function to file the stack under. */
  private boolean file(Object operator, Peer peer, CallStack stack, boolean applications) {
    boolean any = false;
    for (int i = Operators.functions(operator) - 1; i >= 0; i--) {
      Object function = Operators.function(operator, i);
      if (function != null
          && (applications ? isApplications(function) : Operators.isClosure(function))) {
        put(function, peer, stack);
        any = true;
      }
    }
    searches = any ? SEARCHES : searches;
    return any;
  }

  private void put(Object key, Peer peer, CallStack stack) {
    Assembly entry = table.addIfRoom(new Assembly(key, peer, stack));
    if (entry != null) {
      entry.stack = stack;
      entry.time = Hooks.tick;
    }
  }

  /** A {@code defer} has no subscriber of its own, so the one that it is given stands in. */
  public void deferred(Assembler library, Object publisher, Object subscriber) {
    Object function = Operators.functions(publisher) == 0 ? null : Operators.function(publisher, 0);
    Assembly assembly =
        function != null && mayBeFiled(function) && library.hasMade(function)
            ? table.find(function)
            : null;
    if (assembly != null) {
      put(subscriber, assembly.peer, assembly.stack);
    }
  }

  /**
   * The calls that led to a borrow. Null if the one that borrows is not known.
   *
   * @param subscriber the pool's own
   * @param peer what the pool's connections lead to. A call to another peer is never the borrower
   * @param busy whether the pool is too busy for a stack of each borrow
   */
  public @Nullable Origin find(Object subscriber, Peer peer, boolean busy) {
    if (table.size() == 0 || (busy && searches <= 0)) {
      return null;
    }
    searches -= busy ? 1 : 0;
    Origin origin = null;
    Object at = subscriber;
    for (int i = 0; at != null && i < MOST_SUBSCRIBERS; i++) {
      Assembly assembly = filedIn(at);
      Object next = Operators.downstream(at);
      CallStack stack = assembly == null ? null : CallStack.ifKept(assembly.stack);
      if (assembly != null && stack != null && (origin != null || assembly.peer == peer)) {
        origin = origin != null ? origin : new Origin();
        if (origin.add(stack, next != null ? next : at) == MOST_CALLS) {
          break;
        }
      }
      at = next;
    }
    return origin;
  }

  private @Nullable Assembly filedIn(Object subscriber) {
    Assembly found = mayBeFiled(subscriber) ? table.find(subscriber) : null;
    for (int i = Operators.functions(subscriber) - 1; found == null && i >= 0; i--) {
      Object function = Operators.function(subscriber, i);
      found = function != null && mayBeFiled(function) ? table.find(function) : null;
    }
    return found;
  }

  /**
   * Filing gives an object an identity hash. Most of a pipeline's objects are new and have none,
   * and a look-up would have the JVM make one. One key in two million is missed this way, which
   * leaves its borrow without a line.
   */
  private static boolean mayBeFiled(Object key) {
    return Syncs.hashBits(key) != 0;
  }

  /** For the watchdog. */
  void review(long now) {
    boolean crowded = table.size() > CROWDED || table.isFull();
    table.removeIf(one -> one.refersTo(null) || (crowded && now - one.time > STALE));
  }
}
