package dev.holdup.state.site;

import dev.holdup.base.jdk.Backtrace;
import dev.holdup.base.jdk.PerThread;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Pipelines;
import dev.holdup.state.stats.LockStats;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stack, taken cheaply and turned into frames only if somebody looks. Until then it keeps its
 * classes alive, so the watchdog resolves any that stay. {@link KeptStacks} bounds their memory.
 */
public final class CallStack {
  /** The most frames that are shown. More are kept only where the site lies deeper. */
  public static final int DEPTH = 64;

  /** How many of the site's callers are kept then, and when room is short. */
  static final int CALLERS = 8;

  /** Another thread's stack is kept as far as the application's outermost frame, up to this. */
  private static final int DEEPEST = 256;

  /** No hook's own frames go deeper than this. */
  private static final int AGENT_DEPTH = 24;

  /**
   * The frames without the agent's own.
   *
   * @param indexes each frame's bytecode index, if known
   * @param depth how deep the stack was, also beyond the frames kept
   * @param allOwn whether none of the application's frames is among those that were cut off
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too hot to copy.
  private record Resolved(
      StackTraceElement[] frames,
      int @Nullable [] indexes,
      int depth,
      boolean inAgent,
      KeyFrames marks,
      boolean allOwn) {}

  /** The {@code @Async} method that each thread runs. Its stack does not show that. */
  private static final PerThread<StackTraceElement> ASYNC = new PerThread<>();

  // What a stack takes in bytes: by itself, for each frame that is resolved, and for each that is
  // not.
  private static final int BYTES = 300;
  private static final int BYTES_A_FRAME = 56;
  private static final int BYTES_A_RAW_FRAME = 24;

  private static final Resolved DROPPED =
      new Resolved(
          new StackTraceElement[0],
          null,
          1,
          false,
          new KeyFrames(0, KeyFrames.NONE, null, null),
          false);

  private final long fingerprint;
  private final @Nullable Place innermost;
  private final @Nullable StackTraceElement async;

  /** A throwable, or what it resolves to. */
  private volatile Object content;

  /** Whether anybody has asked for it since {@link #takeUsed}. */
  private boolean used = true;

  private CallStack(
      Object content,
      long fingerprint,
      @Nullable Place innermost,
      @Nullable StackTraceElement async) {
    this.content = content;
    this.fingerprint = fingerprint;
    this.innermost = innermost;
    this.async = async;
  }

  /**
   * The current thread begins an {@code @Async} method. Returns whether it must say when it ends.
   */
  public static boolean enterAsync(Method method) {
    String type = method.getDeclaringClass().getName();
    boolean own = Application.contains(type);
    if (own) {
      ASYNC.enter(KeyFrames.method(type, method.getName()));
    }
    return own;
  }

  public static void leaveAsync() {
    ASYNC.leave();
  }

  /** The current thread's stack, for a caller that only looks at it. See {@link #toKeep}. */
  public static CallStack here() {
    return of(new Throwable(), null);
  }

  /**
   * The current thread's stack, for a call of this lock. When room is short it ends a few frames
   * past the site, and when there is none it is null.
   */
  public static @Nullable CallStack toKeep(@Nullable LockStats lock) {
    return kept(new Throwable(), null, lock);
  }

  /** The same for a method that is past this place: the stack that it had there. */
  public static @Nullable CallStack asIfAt(@Nullable Place place) {
    return kept(new Throwable(), place, place);
  }

  private static @Nullable CallStack kept(
      Throwable raw, @Nullable Place innermost, @Nullable Object lock) {
    long key =
        Backtrace.identity(raw)
            + System.identityHashCode(innermost)
            + Objects.hashCode(ASYNC.of(Thread.currentThread()));
    CallStack equal = KeptStacks.OWN.find(key);
    if (equal != null) {
      return equal;
    }
    CallStack whole = of(raw, innermost);
    return KeptStacks.OWN.offer(whole, key, lock) ? whole : whole.keepAsFarAsTheSite();
  }

  /** Far fewer stacks differ in these frames, and behind a library nothing else shows the site. */
  private @Nullable CallStack keepAsFarAsTheSite() {
    Resolved all = resolved();
    int end = Math.min(all.frames.length, all.marks.outermost() + 1 + CALLERS);
    StackTraceElement[] frames = Arrays.copyOf(all.frames, end);
    int[] indexes = all.indexes == null ? null : Arrays.copyOf(all.indexes, end);
    long key =
        ((long) Arrays.hashCode(frames) << 32)
            + Arrays.hashCode(indexes) * 31L
            + all.depth
            + Objects.hashCode(async)
            + Objects.hashCode(all.marks.endpoint());
    CallStack equal = KeptStacks.OWN.find(key);
    if (equal != null) {
      return equal;
    }
    CallStack cut =
        new CallStack(
            new Resolved(frames, indexes, all.depth, all.inAgent, all.marks, false),
            key,
            null,
            null);
    return KeptStacks.OWN.offerEssential(cut, key) ? cut : null;
  }

  private static CallStack of(Throwable raw, @Nullable Place innermost) {
    StackTraceElement async = ASYNC.of(Thread.currentThread());
    long fingerprint = Backtrace.fingerprint(raw, DEPTH) + Objects.hashCode(async);
    return new CallStack(raw, fingerprint, innermost, async);
  }

  /** A stack that a hook has put together. Null if there is no room for it. */
  static @Nullable CallStack keep(List<StackTraceElement> frames, long key) {
    Resolved all = trim(frames.toArray(new StackTraceElement[0]), null, null);
    CallStack stack = new CallStack(all, key, null, null);
    return KeptStacks.OWN.offer(stack, key, null) ? stack : null;
  }

  /** A stack that has just been taken of this thread. */
  public static CallStack of(Thread thread, StackTraceElement[] frames) {
    return of(frames, ASYNC.of(thread));
  }

  /** Another thread's stack, or a part of one. */
  public static CallStack of(StackTraceElement... frames) {
    return of(frames, null);
  }

  private static CallStack of(StackTraceElement[] frames, @Nullable StackTraceElement async) {
    // Another thread's stack has the frames of lambdas and method handles, which a throwable hides.
    List<StackTraceElement> shown = new ArrayList<>(frames.length);
    for (StackTraceElement frame : frames) {
      if (!frame.getClassName().contains("/") && !frame.getClassName().endsWith("Handle$Holder")) {
        shown.add(textOf(frame));
      }
    }
    Resolved own = trim(shown.toArray(new StackTraceElement[0]), null, async);
    long key = (long) shown.hashCode() + Objects.hashCode(async);
    CallStack like = KeptStacks.OTHERS.find(key);
    if (like != null && Arrays.equals(like.frames(), own.frames)) {
      return like;
    }
    CallStack stack = new CallStack(own, key, null, null);
    if (!shown.isEmpty()) {
      KeptStacks.OTHERS.add(stack, key);
    }
    return stack;
  }

  /**
   * Returns the stack, and notes that it is still wanted. Null if it was emptied to make room.
   * Whatever keeps a stack hands it out through this.
   */
  public static @Nullable CallStack ifKept(@Nullable CallStack stack) {
    if (stack == null || stack.content == DROPPED) {
      return null;
    }
    if (!stack.used) {
      stack.used = true;
    }
    return stack;
  }

  boolean takeUsed() {
    boolean was = used;
    used = false;
    return was;
  }

  /** Lets go of its frames. */
  void drop() {
    content = DROPPED;
  }

  /** About how much memory it takes, now or once it is resolved. Zero once it is dropped. */
  int bytes() {
    Object now = content;
    if (now instanceof Throwable raw) {
      int depth = Backtrace.depth(raw);
      return BYTES + Math.max(Math.min(depth, DEPTH) * BYTES_A_FRAME, depth * BYTES_A_RAW_FRAME);
    }
    return now == DROPPED ? 0 : BYTES + ((Resolved) now).frames.length * BYTES_A_FRAME;
  }

  /** On Java 17, a frame from another thread's stack keeps its class alive. */
  static StackTraceElement textOf(StackTraceElement frame) {
    return new StackTraceElement(
        frame.getClassLoaderName(),
        frame.getModuleName(),
        frame.getModuleVersion(),
        frame.getClassName(),
        frame.getMethodName(),
        frame.getFileName(),
        frame.getLineNumber());
  }

  /** For another thread's stack: whether that thread was inside a hook. */
  public boolean isInAgent() {
    return resolved().inAgent;
  }

  /** Whether it was shallow enough to keep all its frames. */
  public boolean isWhole() {
    Resolved all = resolved();
    return all.frames.length == all.depth;
  }

  /** Whether a method of the application's that it lacks was not running. */
  public boolean hasAllOfTheApplication() {
    return resolved().allOwn;
  }

  public boolean hasAnyOfTheApplication() {
    return landmarks().own() != KeyFrames.NONE;
  }

  /** Whether it is a reactive pipeline's borrow, with nothing of the code that assembled that. */
  public boolean isAnonymous() {
    return !hasAnyOfTheApplication() && Pipelines.borrowsAlone(frames());
  }

  KeyFrames landmarks() {
    return resolved().marks;
  }

  /** The same for stacks of the same calls, and known without resolving them. */
  public long fingerprint() {
    return fingerprint;
  }

  /** Innermost first, and always as far as the site. */
  public StackTraceElement[] frames() {
    return resolved().frames;
  }

  /** Lets go of the stack's classes. */
  public void resolve() {
    resolved();
  }

  private Resolved resolved() {
    used = true;
    Object now = content;
    if (now instanceof Throwable raw) {
      Resolved own = trim(raw.getStackTrace(), raw, async);
      if (innermost != null && own.frames.length > 0 && innermost.isIn(own.frames[0])) {
        own.frames[0] = innermost.frame();
      }
      content = own;
      return own;
    }
    return (Resolved) now;
  }

  private static Resolved trim(
      StackTraceElement[] all, @Nullable Throwable raw, @Nullable StackTraceElement async) {
    int first = 0;
    for (int i = 0; i < Math.min(all.length, AGENT_DEPTH); i++) {
      first = isAgent(all[i].getClassName()) ? i + 1 : first;
    }
    StackTraceElement[] frames = Arrays.copyOfRange(all, first, all.length);
    KeyFrames marks = KeyFrames.of(frames, async);
    int ownEnd = raw == null ? endOfTheApplication(frames) : frames.length;
    int end = Math.min(frames.length, Math.max(DEPTH, marks.outermost() + 1 + CALLERS));
    end = raw == null && ownEnd <= DEEPEST ? Math.max(end, ownEnd) : end;
    int[] indexes =
        raw == null
            ? null
            : Arrays.copyOfRange(Backtrace.bytecodeIndexes(raw, first + end), first, first + end);
    return new Resolved(
        Arrays.copyOf(frames, end), indexes, frames.length, first > 0, marks, end >= ownEnd);
  }

  private static int endOfTheApplication(StackTraceElement[] frames) {
    int end = frames.length;
    while (end > 0 && !Application.contains(frames[end - 1].getClassName())) {
      end--;
    }
    return end;
  }

  /** Whether a hook runs this class, so that its frames are left out of stacks. */
  public static boolean isAgent(String className) {
    return className.startsWith("java.lang.Holdup")
        || className.startsWith("dev.holdup.record.")
        || className.startsWith("dev.holdup.audit.")
        || className.equals(CallStack.class.getName())
        || className.equals(Place.class.getName());
  }

  /**
   * The method that, as far as two stacks of one thread can show, made this call and then went on
   * to make the later one itself. The stacks then part inside that method, the later one further
   * down its code, and that frame is the answer. Null if they part anywhere else, as those of two
   * tasks on an event loop do, or if the later call is a callback that only happened to run on this
   * thread.
   */
  public @Nullable StackTraceElement sharedCaller(CallStack later) {
    Resolved one = resolved();
    Resolved other = later.resolved();
    int shift = other.depth - one.depth;
    int outermost = Math.min(one.frames.length - 1, other.frames.length - 1 - shift);
    for (int i = outermost; i >= Math.max(0, -shift); i--) {
      StackTraceElement frame = one.frames[i];
      if (!isSameMethod(frame, other.frames[i + shift])) {
        return null;
      }
      int progress =
          one.indexes != null && other.indexes != null
              ? other.indexes[i + shift] - one.indexes[i]
              : other.frames[i + shift].getLineNumber() - frame.getLineNumber();
      if (progress != 0) {
        return progress > 0
                && !JdkCode.isClass(frame.getClassName())
                && !isCallback(later, i + shift)
            ? other.frames[i + shift]
            : null;
      }
    }
    return null;
  }

  /** How many of the innermost frames are the JDK's. */
  public int jdkFrames() {
    StackTraceElement[] frames = frames();
    int count = 0;
    while (count < frames.length && JdkCode.isClass(frames[count].getClassName())) {
      count++;
    }
    return count;
  }

  /** Whether any frame up to this one runs callbacks. */
  private static boolean isCallback(CallStack stack, int outermost) {
    StackTraceElement[] frames = stack.frames();
    for (int i = 0; i <= outermost; i++) {
      if (KnownLibraries.isDispatcher(frames[i].getClassName())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the frame is in one of these methods, at any line. */
  public static boolean isAmong(StackTraceElement frame, List<StackTraceElement> methods) {
    return methods.stream().anyMatch(method -> isSameMethod(frame, method));
  }

  public static boolean isSameMethod(StackTraceElement one, StackTraceElement other) {
    return one.getClassName().equals(other.getClassName())
        && one.getMethodName().equals(other.getMethodName());
  }

  /** The top-level class that the frame's is, or is nested in. */
  public static String outermostClass(StackTraceElement frame) {
    return frame.getClassName().split("\\$", 2)[0];
  }
}
