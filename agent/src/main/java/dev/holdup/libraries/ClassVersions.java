package dev.holdup.libraries;

/**
 * Lets ASM read the JDK's own classes on a Java that is newer than it knows. Each release raises
 * the version of its class files, and few change their format. Where one has, ASM throws or the JVM
 * refuses the result.
 */
public final class ClassVersions {
  /** The newest Java whose class files ASM accepts. */
  public static final int NEWEST_JAVA = 28;

  /** The low byte of a class file's major version, which is that of its Java plus 44. */
  private static final int MAJOR = 7;

  private static final int NEWEST = NEWEST_JAVA + 44;

  private ClassVersions() {}

  /** The class file, or a copy with the newest version that ASM accepts. */
  public static byte[] readable(byte[] bytes) {
    if (Byte.toUnsignedInt(bytes[MAJOR]) <= NEWEST) {
      return bytes;
    }
    byte[] copy = bytes.clone();
    copy[MAJOR] = NEWEST;
    return copy;
  }

  /** Gives a rewritten class file the version of its original, and returns it. */
  public static byte[] restore(byte[] rewritten, byte[] original) {
    rewritten[MAJOR] = original[MAJOR];
    return rewritten;
  }
}
