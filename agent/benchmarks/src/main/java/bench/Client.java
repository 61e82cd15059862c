package bench;

/** Keeps one server busy. Each connection waits for a reply before it sends again. */
interface Client {
  /** What a spell of load gave. */
  record Spell(long requests, double seconds, double p99Millis) {}

  /** Fails if the server refuses a request. */
  Spell load(int connections, int millis) throws Exception;
}
