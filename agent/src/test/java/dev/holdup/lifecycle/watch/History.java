package dev.holdup.lifecycle.watch;

import static java.util.concurrent.CompletableFuture.runAsync;

import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Snapshot;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Plays a random history of one semaphore on real threads, one step at a time, and keeps a simple
 * model of it. Each call's permits come back within a second; the semaphore is seldom idle.
 */
final class History implements AutoCloseable {
  /** Where permits come back. */
  enum Style {
    /** In the call that took them. */
    CONFINED,
    /** In a callback, on any thread. */
    HANDED_OFF,
    /** In a later task of the one thread that took them. */
    EVENT_LOOP
  }

  private record Call(int thread, int permits, int due, CallToken token) {}

  private static final String LOCK = "pool";
  private static final Duration STEP = Duration.ofMillis(100);

  long limit = 12;
  long acquisitions;
  long excess;
  long leaked;

  private final Simulation simulation = new Simulation();
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});
  private final List<ExecutorService> threads =
      Stream.generate(Executors::newSingleThreadExecutor).limit(5).toList();
  private final List<Call> open = new ArrayList<>();
  private final Random random;
  private final Style style;
  private final int mostPermits;
  private final boolean resized;
  private final Simulation.Counter permits;
  private int step;

  History(long seed, Style style) {
    this.style = style;
    random = new Random(seed);
    mostPermits = random.nextBoolean() ? 1 : 3;
    resized = random.nextBoolean();
    permits = simulation.create(LOCK, (int) limit);
  }

  private int site(Operation operation, String method) {
    return simulation.site(
        operation,
        LOCK,
        History.class,
        method,
        method.equals("resize") ? Site.Resize.ALWAYS : Site.Resize.NEVER);
  }

  private void on(int thread, Runnable work) {
    runAsync(work, threads.get(thread)).join();
  }

  /** Plays this many tenths of a second of correct use. */
  void play(int steps) {
    for (int end = step + steps; step < end; ) {
      for (Call call : List.copyOf(open)) {
        if (call.due <= step) {
          end(call);
        }
      }
      int thread = style == Style.EVENT_LOOP ? 0 : random.nextInt(threads.size());
      if (style != Style.CONFINED || isFree(thread)) {
        int wanted = 1 + random.nextInt(mostPermits);
        on(
            thread,
            () -> begin(new Call(thread, wanted, step + 1 + random.nextInt(9), new CallToken())));
      }
      if (resized && random.nextInt(40) == 0) {
        on(random.nextInt(threads.size()), this::resize);
      }
      advance();
    }
  }

  private boolean isFree(int thread) {
    return open.stream().noneMatch(call -> call.thread == thread);
  }

  private void advance() {
    simulation.pass(STEP);
    if (++step % 5 == 0) {
      rounds.inspect();
    }
  }

  private void begin(Call call) {
    if (style == Style.CONFINED ? call(call, true) : submit(call.permits)) {
      acquisitions++;
      open.add(call);
    }
  }

  private void end(Call call) {
    open.remove(call);
    switch (style) {
      case CONFINED -> on(call.thread, () -> call(call, false));
      case HANDED_OFF -> on(random.nextInt(threads.size()), () -> complete(call.permits));
      case EVENT_LOOP -> on(call.thread, () -> complete(call.permits));
    }
  }

  private boolean call(Call call, boolean entering) {
    if (entering) {
      return permits.take(site(Operation.ACQUIRE, "call"), call.permits, call.token);
    }
    permits.give(site(Operation.RELEASE, "call"), call.permits, call.token);
    return true;
  }

  private boolean submit(int count) {
    return permits.take(site(Operation.ACQUIRE, "submit"), count);
  }

  private void complete(int count) {
    permits.give(site(Operation.RELEASE, "complete"), count);
  }

  private void resize() {
    int by = 1 + random.nextInt(4);
    if (limit > 12) {
      limit -= by;
      permits.reduce(by);
    } else {
      limit += by;
      permits.give(site(Operation.RELEASE, "resize"), by);
    }
  }

  /** A thread that is in no call releases. */
  void releaseExtra() {
    int thread = freeThread();
    excess++;
    on(thread, this::extraRelease);
  }

  private void extraRelease() {
    permits.give(site(Operation.RELEASE, "extraRelease"), 1);
  }

  /** A call loses its permit, and the next one there on that thread does not. */
  void leak() {
    while (permits.available() < 2) {
      end(open.get(0));
    }
    int thread = freeThread();
    leaked++;
    acquisitions += 2;
    on(thread, () -> leakyCall(true));
    on(thread, () -> leakyCall(false));
  }

  private void leakyCall(boolean fails) {
    CallToken token = new CallToken();
    permits.take(site(Operation.ACQUIRE, "leakyCall"), 1, token);
    if (!fails) {
      permits.give(site(Operation.RELEASE, "leakyCall"), 1, token);
    }
    simulation.leave(token, fails);
  }

  private int freeThread() {
    int thread = style == Style.EVENT_LOOP ? 0 : random.nextInt(threads.size());
    if (style == Style.CONFINED) {
      open.stream().filter(call -> call.thread == thread).toList().forEach(this::end);
    }
    return thread;
  }

  /** Lets every call end, and this many tenths of a second pass. */
  void drain(int steps) {
    List.copyOf(open).forEach(this::end);
    for (int i = 0; i < steps; i++) {
      advance();
    }
  }

  long inUse() {
    return leaked + open.stream().mapToLong(Call::permits).sum();
  }

  Snapshot snapshot() {
    return rounds.snapshot();
  }

  @Override
  public void close() {
    threads.forEach(ExecutorService::shutdown);
  }
}
