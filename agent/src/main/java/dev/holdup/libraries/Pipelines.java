package dev.holdup.libraries;

import java.util.Arrays;

/** What stacks show of Reactor's pipelines, which borrow on one thread and go on with another. */
public final class Pipelines {
  private static final String OPERATORS = "reactor.core.publisher.";

  private Pipelines() {}

  /** Whether a thread under this frame waits for a {@code Mono} or a {@code Flux}. */
  public static boolean blocksIn(StackTraceElement frame) {
    return frame.getClassName().startsWith(OPERATORS + "Blocking");
  }

  /** Whether this is the stack of a pipeline's borrow that its thread does not block on. */
  public static boolean borrowsAlone(StackTraceElement[] borrow) {
    return borrow.length > 0
        && borrow[0].getClassName().contains("reactor.pool.")
        && Arrays.stream(borrow)
            .noneMatch(frame -> isOperator(frame) && frame.getMethodName().startsWith("block"));
  }

  /**
   * Whether this borrows the resource of a {@code usingWhen}, which gives it back however the
   * pipeline ends. Spring's reactive transactions and its {@code DatabaseClient} borrow that way.
   */
  public static boolean borrowsForAScope(StackTraceElement[] borrow) {
    return Arrays.stream(borrow)
        .filter(frame -> isOperator(frame) && frame.getClassName().contains("UsingWhen"))
        .limit(1)
        .anyMatch(frame -> frame.getClassName().endsWith("UsingWhen"));
  }

  /** Whether this is the stack of a thread that runs a pipeline for others. */
  public static boolean runsIn(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(Pipelines::isOperator);
  }

  private static boolean isOperator(StackTraceElement frame) {
    return frame.getClassName().startsWith(OPERATORS);
  }
}
