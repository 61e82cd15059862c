package bench;

/** A program that {@link Worker} times. */
interface Workload {
  /** Does a few operations, and says how many. */
  int step() throws Exception;

  /** How many threads take steps at once. */
  default int threads() {
    return 1;
  }
}
