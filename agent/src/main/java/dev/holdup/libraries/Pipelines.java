package dev.holdup.libraries;

import java.util.Arrays;

/** What stacks show of Reactor's pipelines, which borrow on one thread and go on with another. */
public final class Pipelines {
  /** In place of the file of a call that assembled a pipeline, in the stack of its borrow. */
  public static final String ASSEMBLED = "assembled earlier";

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
            .filter(frame -> !frame.getMethodName().equals("onSubscribe"))
            .limit(1)
            .anyMatch(frame -> frame.getClassName().endsWith("UsingWhen"))
        || Arrays.stream(borrow)
            .filter(frame -> ASSEMBLED.equals(frame.getFileName()))
            .limit(1)
            .anyMatch(frame -> frame.getClassName().startsWith("org.springframework.transaction."));
  }

  /** Whether this is the stack of a thread that runs a pipeline for others. */
  public static boolean runsIn(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(Pipelines::isOperator);
  }

  /** Whether this frame subscribes or passes a signal on, as opposed to assembling a pipeline. */
  public static boolean signalsIn(StackTraceElement frame) {
    String type = frame.getClassName();
    String method = frame.getMethodName();
    if (type.equals(OPERATORS + "Mono") || type.equals(OPERATORS + "Flux")) {
      return method.startsWith("subscribe") || method.startsWith("block");
    }
    return isOperator(frame) && !method.equals("<init>");
  }

  /** Whether a frame of a borrow says how it was made: by which client, and for which scope. */
  public static boolean tellsOfTheBorrow(StackTraceElement frame) {
    String type = frame.getClassName();
    return isOperator(frame)
        ? type.contains("UsingWhen")
        : KnownLibraries.isKeeper(frame)
            || (KnownLibraries.actsForCaller(type)
                && !JdkCode.isClass(type)
                && !Proxies.isProxy(type));
  }

  private static boolean isOperator(StackTraceElement frame) {
    return frame.getClassName().startsWith(OPERATORS);
  }
}
