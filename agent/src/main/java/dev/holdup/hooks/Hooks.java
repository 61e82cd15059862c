package dev.holdup.hooks;

import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * What all hooks share: the recorder, the coarse clock and the draw that decides whether a call is
 * sampled.
 *
 * <p>No hook lets an exception out, but any call can overflow the stack before its first
 * instruction, so callers catch as well wherever that would change what the application sees.
 *
 * <p>An inlined hook chooses between its fast path and a call in one branch, which every sample
 * takes. The JIT leaves out a branch that was never taken, and when it first is, discards the
 * application's compiled method. Threads that are parked in older code may then call that method in
 * the interpreter for a long time.
 *
 * <p>These classes outlive a detach, and frames that were running then go on calling them. Site ids
 * are therefore never reused, and the recorder ignores those that it did not issue.
 */
public final class Hooks {
  // The mode of a synchronizer.
  public static final int PERMITS = 0;
  public static final int EXCLUSIVE = 1;
  public static final int READ = 2;
  public static final int WRITE = 3;

  // The outcome of an attempt. FAILED is any other exception, which is not counted.
  public static final int ACQUIRED = 0;
  public static final int TIMEOUT = 1;
  public static final int REJECTED = 2;
  public static final int INTERRUPTED = 3;
  public static final int FAILED = 4;

  /** In place of a sample's weight: no draw has been made, so the recorder makes one. */
  public static final int UNDRAWN = -1;

  public static final int MAX_SITES = 1 << 17;

  /** The sampling rate of each site, by {@link #index}: a value of n samples one call in 2^n. */
  @SuppressWarnings("MutablePublicArray") // The recorder writes it; a constant array saves a load.
  public static final byte[] HALVINGS = new byte[2 * MAX_SITES];

  // A linear congruential generator, of which only the high bits are used.
  private static final int MULTIPLIER = 0x2C9277B5;
  private static final int INCREMENT = 0x9E3779B9;

  // Seeds that pass every draw.
  private static final int NEW_THREAD = 0;
  private static final int DIVERTED = 1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

  /** The JDK's own scratch random number: it costs no lookup, and any value suits the JDK. */
  private static final long SEED =
      UNSAFE.objectFieldOffset(Thread.class, "threadLocalRandomSecondarySeed");

  /** Null before Java 21. */
  private static final @Nullable Class<?> VIRTUAL =
      Class.forName(Object.class.getModule(), "java.lang.VirtualThread");

  // The offsets of the first element in an array.
  public static final long FIRST_REFERENCE = arrayBase("ARRAY_OBJECT_BASE_OFFSET");
  static final long FIRST_LONG = arrayBase("ARRAY_LONG_BASE_OFFSET");

  /** Null while no agent is attached. */
  public static volatile @Nullable Recorder recorder;

  /** The coarse clock. A hold that begins and ends under one value of it was short. */
  public static volatile long tick;

  /**
   * The token of a lock call that was announced to the recorder. It is negative while tests are
   * audited, so that the recorder also sees re-entries, and which call each unlock ends.
   */
  public static long announcedToken;

  /** The first site id that no agent has issued. */
  public static volatile int nextSite = 1;

  /** Exceptions that the hooks swallowed, stack overflows aside. Races may lose a few. */
  public static int errors;

  private Hooks() {}

  /** The thread's id, which {@code getId} may not give: a subclass can override it. */
  @ForceInline
  public static long id(Thread thread) {
    return UNSAFE.getLong(thread, THREAD_ID);
  }

  @ForceInline
  public static boolean isVirtual(Thread thread) {
    return thread.getClass() == VIRTUAL;
  }

  /** Reads one of Unsafe's constants by name: it is an int before Java 25 and a long since. */
  private static long arrayBase(String constant) {
    try {
      Field field = Unsafe.class.getField(constant);
      Object base = UNSAFE.staticFieldBase(field);
      long offset = UNSAFE.staticFieldOffset(field);
      return field.getType() == long.class
          ? UNSAFE.getLong(base, offset)
          : UNSAFE.getInt(base, offset);
    } catch (NoSuchFieldException e) {
      throw new LinkageError("no array layout", e);
    }
  }

  /**
   * A site's place in {@link #HALVINGS}. Read locks have their own, as one line can take either.
   */
  @ForceInline
  public static int index(int site, boolean read) {
    return (site & (MAX_SITES - 1)) + (read ? MAX_SITES : 0);
  }

  /** Draws, and returns how many calls this one stands for: zero unless it is sampled. */
  public static int sample(int halvings) {
    return draw(halvings) ? weight(halvings) : 0;
  }

  /**
   * Sends the thread's next locking call to the recorder, without changing its odds as a sample.
   */
  public static void divertNextCall() {
    UNSAFE.putInt(Thread.currentThread(), SEED, DIVERTED);
  }

  /** Decides whether to sample a call. Random, because every nth could match a loop's period. */
  @ForceInline
  static boolean draw(int halvings) {
    long drawn = nextDraw(halvings);
    advance();
    return drawn != 0;
  }

  /** One if the next {@link #draw} will pass, and else zero. It has no branch. */
  @ForceInline
  static long nextDraw(int halvings) {
    long seed = UNSAFE.getInt(Thread.currentThread(), SEED) & 0xFFFF_FFFFL;
    return (((seed << halvings) >>> 32) - 1) >>> 63;
  }

  /** Uses up the next draw. */
  @ForceInline
  static void advance() {
    Thread thread = Thread.currentThread();
    UNSAFE.putInt(thread, SEED, after(UNSAFE.getInt(thread, SEED)));
  }

  @ForceInline
  private static int after(int seed) {
    return seed * MULTIPLIER + INCREMENT;
  }

  /**
   * The weight of a call that has passed {@link #draw}. A new or a diverted thread always passes,
   * so its call is drawn again and may weigh nothing.
   */
  static int weight(int halvings) {
    int seed = UNSAFE.getInt(Thread.currentThread(), SEED);
    if (seed == after(NEW_THREAD) || seed == after(DIVERTED)) {
      reseed();
      return draw(halvings) ? 1 << halvings : 0;
    }
    return 1 << halvings;
  }

  /**
   * Keeps a new virtual thread's first draw from sending it to the recorder, which would make a
   * state for it. There may be such a thread for every request.
   */
  @ForceInline
  static void seedIfVirtual() {
    Thread thread = Thread.currentThread();
    if (UNSAFE.getInt(thread, SEED) == NEW_THREAD && isVirtual(thread)) {
      reseed();
    }
  }

  private static void reseed() {
    Thread thread = Thread.currentThread();
    long mixed = (id(thread) + System.nanoTime()) * 0xBF58476D1CE4E5B9L;
    UNSAFE.putInt(thread, SEED, (int) (((mixed ^ (mixed >>> 29)) * 0x94D049BB133111EBL) >>> 32));
  }

  /** Before the constructor call of {@code new Semaphore(...)}. */
  @DontInline
  public static void creating(int site, @Nullable String label) {
    Recorder to = recorder;
    try {
      if (to != null) {
        to.creating(site, label);
      }
    } catch (Throwable e) {
      errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }
}
