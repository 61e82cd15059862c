package dev.holdup.instrument;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Stands in for the hooks. It lists the calls and whatever breaks their protocol, or overflows when
 * told to. It cannot assert: the rewritten code would swallow the error.
 */
public final class ScriptedHooks {
  private record Open(Object monitor, int site, long token) {}

  static final List<String> calls = new ArrayList<>();
  static final List<String> faults = new ArrayList<>();
  private static final Deque<Open> open = new ArrayDeque<>();
  private static BooleanSupplier overflows = () -> false;
  private static long tokens;

  private ScriptedHooks() {}

  static void reset(BooleanSupplier whenToOverflow) {
    calls.clear();
    faults.clear();
    open.clear();
    overflows = whenToOverflow;
  }

  static boolean allExited() {
    return open.isEmpty();
  }

  public static long entering(Object monitor, int site) {
    note("entering", monitor);
    return -site;
  }

  public static long entered(Object monitor, int site, long token) {
    note("entered", monitor);
    if (token != -site) {
      faults.add("entered got another site's token");
    }
    return open(monitor, site);
  }

  public static long enteredMethod(Object monitor, int site) {
    note("enteredMethod", monitor);
    return open(monitor, site);
  }

  public static void exited(Object monitor, int site, long token) {
    note("exited", monitor);
    if (!new Open(monitor, site, token).equals(open.poll())) {
      faults.add("exited does not match the innermost entry");
    }
  }

  public static long locking(Object target, Object held, int site, long token) {
    calls.add(held == null ? "locking" : "locking again");
    return site;
  }

  public static void locking(Object target, int site) {
    calls.add("locking for another");
  }

  public static Object unlocking(Object target, Object held, int site, long token) {
    if (held != null && token != site) {
      faults.add("unlocking got another site's token");
    }
    calls.add(target == held ? "unlocking" : "unlocking another");
    return target == held ? null : held;
  }

  public static void leaving(Object held, int site, long token) {
    overflowIfTold();
    calls.add(held == null ? "leaving" : "leaving locked");
  }

  public static Object acquiring(Object target, Object token, int site) {
    calls.add("acquiring");
    return "token";
  }

  public static void releasing(Object target, Object token, int site) {
    calls.add("releasing " + token);
  }

  public static void leaving(Object token, boolean thrown) {
    overflowIfTold();
    calls.add((thrown ? "throwing " : "returning ") + token);
  }

  public static void calling(Object target, int site, String label, Object owner) {
    calls.add("calling " + label);
  }

  public static void resizing(Object target, int site, String label, Object owner) {
    calls.add("resizing " + label);
  }

  public static void creating(int site, String label) {
    calls.add("creating " + label);
  }

  public static void introduce(Object target, int site) {
    calls.add("introduce");
  }

  @SuppressWarnings("WaitNotInLoop")
  public static void timedWait(Object monitor, long millis) throws InterruptedException {
    monitor.wait(millis);
  }

  private static long open(Object monitor, int site) {
    open.push(new Open(monitor, site, ++tokens));
    return tokens;
  }

  private static void overflowIfTold() {
    if (overflows.getAsBoolean()) {
      throw new StackOverflowError();
    }
  }

  private static void note(String hook, Object monitor) {
    overflowIfTold();
    calls.add(hook + (monitor == null ? " null" : Thread.holdsLock(monitor) ? " held" : " free"));
  }
}
