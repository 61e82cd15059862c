package dev.holdup.stall;

import dev.holdup.site.CallStack;
import java.util.regex.Pattern;

/** What a thread is doing, by the JDK's frames at the top of its stack. */
enum Activity {
  // A frame further out says more, and so does an earlier constant for the same frame.
  LATCH("waiting on a latch", true, "java\\.util\\.concurrent\\.CountDownLatch\\.await"),
  BARRIER(
      "waiting at a barrier",
      true,
      "java\\.util\\.concurrent\\.(CyclicBarrier|Phaser)\\..*[wW]ait.*"),
  QUEUE(
      "waiting on a queue",
      true,
      "java\\.util\\.concurrent\\..*(Queue|Deque)\\.(take|put|poll|offer).*"),
  FUTURE(
      "waiting for a future whose task is not known",
      true,
      "java\\.util\\.concurrent\\.(FutureTask|CompletableFuture|ForkJoinTask)\\.(get|join|invoke.*)"),
  SIGNAL("waiting on a semaphore", true, "java\\.util\\.concurrent\\.Semaphore\\..*cquire.*"),
  CONDITION("waiting on a condition", true, ".*\\$ConditionObject\\.await.*"),
  PROCESS("waiting for a process", false, "java\\.lang\\.Process.*\\.waitFor"),
  JOIN("joining a thread", false, "java\\.lang\\.Thread\\.join"),
  OBJECT_WAIT("waiting in Object.wait", true, "java\\.lang\\.Object\\.wait.*"),
  SLEEP("sleeping", false, "java\\.lang\\.(Virtual)?Thread\\.sleep.*"),
  LOOKUP("looking up a host name", false, "java\\.net\\.InetAddress\\.get(All)?ByName"),
  CONNECT("connecting a socket", false, "(java\\.net|sun\\.nio\\.ch)\\..*Socket.*\\.connect"),
  ACCEPT("accepting a connection", false, "(java\\.net|sun\\.nio\\.ch)\\..*Socket.*\\.accept"),
  SOCKET_READ("reading a socket", false, "(java\\.net|sun\\.nio\\.ch)\\..*Socket.*\\.read"),
  SOCKET_WRITE("writing to a socket", false, "(java\\.net|sun\\.nio\\.ch)\\..*Socket.*\\.write"),
  SELECT("waiting for a socket", false, "sun\\.nio\\.ch\\.SelectorImpl\\.select"),
  HTTP("waiting for an HTTP response", false, "jdk\\.internal\\.net\\.http\\.HttpClient.*\\.send"),
  FILE(
      "using a file or a pipe",
      false,
      "(java\\.io\\.(File.*Stream|RandomAccessFile|FileDescriptor)|sun\\.nio\\.(fs\\..*|ch\\.FileChannelImpl))\\..*"),
  PARKED("parked", true, "java\\.util\\.concurrent\\.locks\\.LockSupport\\.park.*"),
  RUNNING("running", false, "");

  final String words;

  /** Whether it waits for whichever thread comes to wake it. */
  final boolean ownerless;

  private final Pattern method;

  Activity(String words, boolean ownerless, String method) {
    this.words = words;
    this.ownerless = ownerless;
    this.method = Pattern.compile(method);
  }

  static Activity of(CallStack stack) {
    StackTraceElement[] frames = stack.frames();
    for (int i = stack.jdkFrames() - 1; i >= 0; i--) {
      String name = frames[i].getClassName() + '.' + frames[i].getMethodName();
      for (Activity activity : values()) {
        if (activity.method.matcher(name).matches()) {
          return activity;
        }
      }
    }
    return RUNNING;
  }
}
