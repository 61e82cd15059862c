package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.hooks.ProbeListener;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.Assembler;
import dev.holdup.libraries.adapter.AsyncMethods;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolOwner;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Probe.Purpose;
import dev.holdup.libraries.adapter.Resizer;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.libraries.jdk.AsyncTasks;
import dev.holdup.libraries.jdk.Handovers;
import dev.holdup.libraries.jdk.StampedViews;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.record.pools.Limits;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes each probe's call on to the recorder of pools, executors or stamped locks. */
public final class ProbeRecorder implements ProbeListener {
  /** Linked before any hook runs. */
  private static final Consumer<SemaphoreLimit> SHUT_SLOTS_IF_RESIZABLE =
      SemaphoreLimit::shutSlotsIfResizable;

  private final ThreadTable threads;
  private final Timings timings;
  private final Places places;
  private final Limits limits;
  private final Adapters adapters;
  private final Events events;
  private final LoanRecorder loans;
  private final PoolRecorder pools;
  private final StampRecorder stamps;

  public ProbeRecorder(
      ThreadTable threads,
      Places places,
      Names names,
      Limits limits,
      Adapters adapters,
      Clock clock,
      Timings timings,
      Events events,
      Health health) {
    this.threads = threads;
    this.timings = timings;
    this.places = places;
    this.limits = limits;
    this.adapters = adapters;
    this.events = events;
    loans = new LoanRecorder(threads, places, limits.pools, clock, timings, events, health);
    pools = new PoolRecorder(threads, places, limits.pools, loans, clock, timings, events);
    stamps = new StampRecorder(threads, places, names, limits, clock, timings, events);
  }

  @Override
  public void borrowing(int site) {
    ThreadState thread = threads.current();
    if (thread != null) {
      thread.borrowSite(site);
    }
  }

  /** During an attach, a class that lends may have its hooks before the one that takes back. */
  private boolean isLive(Adapters.Numbered one) {
    return !one.adapter().isDisabled()
        && (places.areComplete()
            || one.probe().purpose() == Purpose.CREATE
            || one.probe().purpose() == Purpose.OWN);
  }

  @Override
  public boolean before(
      int id, @Nullable Object self, @Nullable Object argument, @Nullable Object more) {
    Adapters.Numbered one = adapters.get(id);
    if (one == null) {
      return false;
    }
    try {
      if (one.probe().purpose() == Purpose.RETURN) {
        loans.returning((PoolAdapter) one.adapter(), one.probe(), self, argument);
        return false;
      }
      return isLive(one) && before(one.adapter(), one.probe(), self, argument, more);
    } catch (UnknownShape e) {
      one.adapter().cannotRead(e);
      return false;
    }
  }

  private boolean before(
      Adapter adapter,
      Probe probe,
      @Nullable Object self,
      @Nullable Object argument,
      @Nullable Object more) {
    if (adapter instanceof PoolAdapter pool) {
      Object request = pool.request(probe, self, argument, more);
      Object answer = probe.position() == Probe.Position.CALL ? more : argument;
      switch (probe.purpose()) {
        case ATTEMPT -> {
          return pools.attempting(pool, probe, self, argument == null ? null : pool.key(argument));
        }
        case QUEUE -> {
          if (pool.has(PoolAdapter.Quirk.QUEUES_LATER)) {
            pools.requestQueued(request);
          } else {
            pools.queueing(pool, probe, self, argument, more);
          }
        }
        case BIND -> pools.bind(pool, request);
        case TAKE_OVER -> loans.takingOver(pool, self);
        case UNWRAP -> loans.unwrapped(pool, self);
        case GRANT -> pools.granted(request, answer);
        default -> pools.failed(probe, request, answer instanceof Throwable thrown ? thrown : null);
      }
    } else if (adapter instanceof StampedViews views && self != null) {
      return stamps.beforeView(views.lock(self), probe, argument);
    } else if (adapter instanceof ExecutorAdapter executors && self != null) {
      executor(executors, probe, self, null);
    } else if (adapter instanceof AsyncTasks tasks && self != null) {
      return tasks.begin(self);
    } else if (adapter instanceof Handovers handovers) {
      return handover(handovers, probe, argument != null ? argument : self);
    } else if (adapter instanceof Resizer resizer) {
      resizer.enter();
      limits.semaphores.forEach(SHUT_SLOTS_IF_RESIZABLE);
      return true;
    } else if (adapter instanceof PoolOwner owner && self != null) {
      limits.pools.names.enter(owner, argument != null ? argument : self);
      return true;
    } else if (adapter instanceof Assembler library && self != null && argument != null) {
      limits.pools.assemblies.deferred(library, self, argument);
    } else if (adapter instanceof AsyncMethods && argument instanceof Method method) {
      return CallStack.enterAsync(method);
    }
    return false;
  }

  /** Returns whether the task's end is wanted too. */
  private boolean handover(Handovers adapter, Probe probe, @Nullable Object subject) {
    Auditor auditor = events.auditor();
    if (auditor == null || subject == null || ThreadTable.isExempt(Thread.currentThread())) {
      return false;
    }
    switch (probe.purpose()) {
      case HAND_OVER -> auditor.handingOver(subject);
      case START_WORKER -> auditor.takingUp(adapter.firstTask(subject));
      default -> auditor.beginning(subject);
    }
    return probe.purpose() == Purpose.RUN_TASK;
  }

  @Override
  public void after(
      int id,
      @Nullable Object self,
      @Nullable Object argument,
      @Nullable Object result,
      @Nullable Throwable thrown) {
    Adapters.Numbered one = adapters.get(id);
    if (one == null) {
      return;
    }
    try {
      if (one.probe().purpose() == Purpose.BORROW) {
        pools.borrowed((PoolAdapter) one.adapter(), one.probe(), self, argument, result, thrown);
      } else if (isLive(one)) {
        after(one.adapter(), one.probe(), self, result, thrown);
      }
    } catch (UnknownShape e) {
      one.adapter().cannotRead(e);
    }
  }

  private void after(
      Adapter adapter,
      Probe probe,
      @Nullable Object self,
      @Nullable Object result,
      @Nullable Throwable thrown) {
    if (adapter instanceof PoolAdapter pool) {
      switch (probe.purpose()) {
        case ATTEMPT -> pools.attempted(result, thrown);
        case BIND -> pools.bind(pool, self != null ? self : result);
        case CREATE -> pools.created(pool, probe, self);
        case WRAP -> loans.wrapped(pool, self);
        case REFUSE -> pools.refusedReturn(pool, probe, self, thrown);
        default -> pools.failed(probe, self, thrown);
      }
    } else if (adapter instanceof StampedViews views && self != null) {
      stamps.afterView(views.lock(self), probe, Boolean.TRUE.equals(result), thrown);
    } else if (adapter instanceof ExecutorAdapter executors && self != null) {
      executor(executors, probe, self, thrown);
    } else if (adapter instanceof AsyncTasks tasks) {
      tasks.finish();
    } else if (adapter instanceof Resizer resizer) {
      resizer.leave();
    } else if (adapter instanceof PoolOwner owner) {
      limits.pools.names.leave(owner);
    } else if (adapter instanceof Assembler library) {
      assembly(library, probe, probe.purpose() == Purpose.APPLY ? self : result);
    } else if (adapter instanceof AsyncMethods) {
      CallStack.leaveAsync();
    } else if (adapter instanceof Handovers) {
      Auditor auditor = events.auditor();
      if (auditor != null && probe.purpose() == Purpose.NEXT_TASK) {
        auditor.takingUp(result);
      } else if (auditor != null) {
        auditor.finished();
      }
    }
  }

  private void assembly(Assembler library, Probe probe, @Nullable Object publisher) {
    if (publisher == null) {
      return;
    }
    if (probe.purpose() == Purpose.ASSEMBLE) {
      limits.pools.assemblies.assembled(library, publisher);
    } else if (probe.purpose() == Purpose.OFFER) {
      library.offered(publisher);
    } else if (library.borrowsIn(publisher)) {
      limits.pools.assemblies.applied(library, publisher);
    }
  }

  private void executor(
      ExecutorAdapter adapter, Probe probe, Object executor, @Nullable Throwable thrown) {
    // A carrier thread schedules its virtual threads' timeouts, and must never wait for the agent.
    if (probe.purpose() != Purpose.START_TASK
        && (ThreadTable.isExempt(Thread.currentThread())
            || !adapter.describes(executor.getClass()))) {
      return;
    }
    if (probe.purpose() == Purpose.CREATE) {
      limits.executors.created(adapter, executor);
      return;
    }
    ExecutorLimit watched = limits.executors.of(adapter, executor);
    if (watched != null && probe.purpose() == Purpose.START_TASK) {
      watched.started.increment();
    } else if (watched != null
        && probe.purpose() == Purpose.REJECT_TASK
        && adapter.isRejection(executor, thrown)) {
      watched.rejected.increment();
      LockStats stats = watched.statsIfNamed();
      if (stats != null) {
        timings.sampleRefusal(stats, null);
      }
    }
  }

  @Override
  public void stampWanted(Object lock, int mode, int site, boolean timed) {
    stamps.wanted(lock, mode, site, timed);
  }

  @Override
  public void stampGiven(Object lock, int mode, int site, boolean taken) {
    stamps.given(lock, mode, site, taken);
  }

  @Override
  public void stampReturned(Object lock, int mode) {
    stamps.returned(lock, mode);
  }
}
