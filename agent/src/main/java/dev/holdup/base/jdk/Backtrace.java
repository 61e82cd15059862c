package dev.holdup.base.jdk;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Reads a throwable's stack in the form in which HotSpot stores it. That takes a tenth of a
 * microsecond where {@code getStackTrace} takes tens, and it has each frame's bytecode index.
 *
 * <p>The stack is a chain of chunks of 32 frames. A chunk is an array of the frames' method numbers
 * ({@code short[]}), their bytecode indexes ({@code int[]}), their classes, their methods' names
 * ({@code long[]}), and the next chunk.
 */
public final class Backtrace {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long FIRST_CHUNK = UNSAFE.objectFieldOffset(Throwable.class, "backtrace");
  private static final long DEPTH = UNSAFE.objectFieldOffset(Throwable.class, "depth");
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private Backtrace() {}

  /** A hash of the innermost frames, at least this many. Equal stacks have equal hashes. */
  public static long fingerprint(Throwable stack, int frames) {
    long hash = 0;
    Object[] chunk = first(stack);
    for (int seen = 0; chunk != null && seen < frames; chunk = next(chunk)) {
      int[] indexes = (int[]) chunk[1];
      long[] names = (long[]) chunk[3];
      for (int i = 0; i < indexes.length; i++) {
        hash = (hash * 31 + indexes[i]) * MIXER + names[i];
      }
      seen += indexes.length;
    }
    return hash;
  }

  /**
   * A hash of all frames and their classes. It is wide enough that stacks with the same one can be
   * taken to be equal.
   */
  public static long identity(Throwable stack) {
    long hash = 0;
    for (Object[] chunk = first(stack); chunk != null; chunk = next(chunk)) {
      short[] methods = (short[]) chunk[0];
      int[] indexes = (int[]) chunk[1];
      Object[] classes = (Object[]) chunk[2];
      for (int i = 0; i < classes.length && classes[i] != null; i++) {
        long method = (long) System.identityHashCode(classes[i]) << 16 | (methods[i] & 0xFFFF);
        hash = ((hash ^ method) * MIXER + indexes[i]) * MIXER;
        hash ^= hash >>> 32;
      }
    }
    return hash;
  }

  /** How many frames the stack has. */
  public static int depth(Throwable stack) {
    return UNSAFE.getInt(stack, DEPTH);
  }

  /** The bytecode indexes of this many frames, innermost first. */
  public static int[] bytecodeIndexes(Throwable stack, int frames) {
    int[] all = new int[frames];
    Object[] chunk = first(stack);
    for (int at = 0; chunk != null && at < frames; chunk = next(chunk)) {
      for (int withVersion : (int[]) chunk[1]) {
        if (at < frames) {
          all[at++] = withVersion >>> 16;
        }
      }
    }
    return all;
  }

  private static Object @Nullable [] first(Throwable stack) {
    return chunk(UNSAFE.getReference(stack, FIRST_CHUNK));
  }

  private static Object @Nullable [] chunk(@Nullable Object any) {
    return any instanceof Object[] chunk
            && chunk.length > 4
            && chunk[0] instanceof short[]
            && chunk[1] instanceof int[]
            && chunk[2] instanceof Object[]
            && chunk[3] instanceof long[]
        ? chunk
        : null;
  }

  /** The next chunk. Its index in a chunk differs between Java releases. */
  private static Object @Nullable [] next(Object[] chunk) {
    Object[] next = null;
    for (int i = 4; i < chunk.length && next == null; i++) {
      next = chunk(chunk[i]);
    }
    return next;
  }
}
