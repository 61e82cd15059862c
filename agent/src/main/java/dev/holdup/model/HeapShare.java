package dev.holdup.model;

/**
 * Sizes the agent's stores by the JVM's maximum heap, so that all of them full at once still leave
 * a small JVM to its application.
 */
public final class HeapShare {
  /** What one store may fill: a 256th of the heap. There are some twenty stores. */
  private static final long BYTES = Runtime.getRuntime().maxMemory() / 256;

  private HeapShare() {}

  /**
   * How many entries a store may keep.
   *
   * @param bytesEach about what one entry keeps alive
   * @param least what the store needs to be of use, however small the heap
   * @param most what no application needs more of, however large the heap
   */
  public static int entries(int bytesEach, int least, int most) {
    return (int) Math.max(least, Math.min(most, BYTES / bytesEach));
  }
}
