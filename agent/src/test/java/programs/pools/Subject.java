package programs.pools;

/** A library's pool of {@link #SIZE}, behind the few calls that all of them have. */
public interface Subject {
  int SIZE = 4;
  long LONG = 60_000;

  /** Null if the time runs out. An interrupt cancels the request, in the library's own way. */
  Object borrow(long millis) throws Exception;

  void giveBack(Object borrowed) throws Exception;

  /** Ends a loan without a return, where the library has a way to. */
  default void evict(Object borrowed) throws Exception {
    giveBack(borrowed);
  }

  default boolean timesOut() {
    return true;
  }

  /** The library's own figure. */
  int inUse() throws Exception;

  default int limit() throws Exception {
    return SIZE;
  }
}
