package dev.holdup.scan.graph;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.Pipelines;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a thread is doing, by the JDK's frames at the top of its stack. */
public enum Activity {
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
      "waiting for a future",
      true,
      "java\\.util\\.concurrent\\.(FutureTask|CompletableFuture|ForkJoinTask)\\.(get|join|invoke.*|awaitDone)"),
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
  HTTP("waiting for an HTTP reply", false, "jdk\\.internal\\.net\\.http\\.HttpClient.*\\.send"),
  FILE(
      "using a file or a pipe",
      false,
      "(java\\.io\\.(File.*Stream|RandomAccessFile|FileDescriptor)|sun\\.nio\\.(fs\\..*|ch\\.FileChannelImpl))\\..*"),
  PARKED("parked", true, "java\\.util\\.concurrent\\.locks\\.LockSupport\\.park.*"),
  RUNNING("running", false, "");

  private static final Set<Activity> SOCKETS = Set.of(CONNECT, SOCKET_READ, SOCKET_WRITE, SELECT);

  private final String words;

  /** Whether it waits for whichever thread comes to wake it. */
  private final boolean ownerless;

  private final Pattern method;

  Activity(String words, boolean ownerless, String method) {
    this.words = words;
    this.ownerless = ownerless;
    this.method = Pattern.compile(method);
  }

  public static Activity of(CallStack stack) {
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

  /**
   * What a thread is doing, as it follows "is".
   *
   * @param ownerless whether nothing says who will end its wait
   */
  public record Doing(String words, boolean ownerless) {}

  /**
   * Goes by the library between the JDK and the application, if that is a known client.
   *
   * @param holds what the thread has borrowed, among others. Nothing on the stack of a thread that
   *     blocks on a {@code Mono} shows what that is for, but the connection that it has taken does
   */
  public static Doing doing(CallStack stack, @Nullable ThreadState thread, List<Holder> holds) {
    Activity activity = of(stack);
    List<StackTraceElement> inside = Where.insideOwn(stack);
    Optional<Peer> peer = Optional.empty();
    if (SOCKETS.contains(activity)) {
      peer = peerIn(inside.stream());
    } else if (activity.ownerless || activity == HTTP) {
      // Further out, a client says nothing: the wait may be for a pool that is not watched.
      peer = peerIn(inside.stream().filter(Activity::isNoMereHelper).limit(1));
    }
    boolean blocking = inside.stream().anyMatch(Pipelines::blocksIn);
    if (blocking && peer.isEmpty()) {
      peer = peerIn(borrowedInThisCall(stack, thread, holds));
    }
    return peer.map(known -> new Doing("waiting for " + known.words, false))
        .orElse(
            blocking
                ? new Doing("blocking on a Mono or a Flux", true)
                : new Doing(activity.words, activity.ownerless));
  }

  private static boolean isNoMereHelper(StackTraceElement frame) {
    return !KnownLibraries.isWrapper(frame.getClassName())
        || KnownLibraries.peer(frame.getClassName()) != null;
  }

  private static Stream<StackTraceElement> borrowedInThisCall(
      CallStack now, @Nullable ThreadState thread, List<Holder> holds) {
    String line = Where.text(Where.own(null, now));
    return holds.stream()
        .filter(one -> one.kind() == Kind.POOL && thread != null && thread.equals(one.thread()))
        .flatMap(one -> Stream.ofNullable(one.stack()))
        .filter(borrow -> Where.text(Where.own(null, borrow)).equals(line))
        .flatMap(borrow -> Where.insideOwn(borrow).stream());
  }

  private static Optional<Peer> peerIn(Stream<StackTraceElement> frames) {
    return frames
        .flatMap(frame -> Stream.ofNullable(KnownLibraries.peer(frame.getClassName())))
        .findFirst();
  }
}
