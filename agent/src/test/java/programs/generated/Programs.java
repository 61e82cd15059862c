package programs.generated;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import programs.Stage;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Runs generated programs side by side, and gives the test the truth about each. */
public final class Programs {
  /** Keeps every semaphore reachable while the test reads the report. */
  private static final List<Program> programs = new ArrayList<>();

  private Programs() {}

  /** Takes {@code leak} in milliseconds, whether to wait for an attach, and the class names. */
  public static void main(String[] arguments) throws ReflectiveOperationException {
    boolean attached = Boolean.parseBoolean(arguments[1]);
    Timeline timeline = new Timeline(Long.parseLong(arguments[0]), attached);
    Thread.setDefaultUncaughtExceptionHandler(Programs::haltUnlessPlanned);
    for (String name : List.of(arguments).subList(2, arguments.length)) {
      programs.add(
          Class.forName(name)
              .asSubclass(Program.class)
              .getConstructor(Timeline.class)
              .newInstance(timeline));
    }
    loadReactor();
    if (attached) {
      programs.forEach(Program::start);
      Stage.sleep(500);
      Stage.reach("loaded");
      timeline.start();
    } else {
      timeline.start();
      programs.forEach(Program::start);
    }
    while (!programs.stream().allMatch(Program::settled)) {
      Stage.sleep(100);
    }
    Stage.reach(
        "settled", programs.stream().map(one -> one.truth().encode()).collect(joining(" ")));
  }

  /**
   * Reactor takes seconds to load on a busy machine, which must not happen while permits are out.
   */
  private static void loadReactor() {
    Mono<String> reply = Mono.fromFuture(() -> CompletableFuture.completedFuture("done"));
    Mono<String> chain =
        Mono.using(() -> "resource", resource -> reply.doOnTerminate(() -> {}), resource -> {})
            .publishOn(Schedulers.parallel())
            .doFinally(signal -> {});
    chain.subscribe(value -> {}, failure -> {});
    chain.block();
  }

  private static void haltUnlessPlanned(Thread thread, Throwable cause) {
    if (!(cause instanceof Program.Fatal)) {
      cause.printStackTrace(System.err);
      Stage.check(false, thread.getName() + " ends without an exception");
    }
  }
}
