package programs.generated;

/**
 * How hard a program is driven.
 *
 * @param threads how many threads make calls
 * @param mix which paths a thread calls
 * @param holdMillis work lasts between half of this and all of it
 * @param paceMillis the mean time from the start of a thread's call to its next, at the least
 * @param rests whether all threads stop now and then, so that the semaphore falls idle
 * @param order the order in which waiting tasks and held permits are finished
 * @param failPercent how much of the work throws
 */
public record Load(
    int threads,
    Mix mix,
    int holdMillis,
    int paceMillis,
    boolean rests,
    Shelf.Order order,
    int failPercent) {

  /** How calls are spread over a program's paths. */
  public enum Mix {
    /** Each thread keeps to one path. */
    APART,
    EVEN,
    /** Most calls take the first path, so the others are rare. */
    SKEWED
  }
}
