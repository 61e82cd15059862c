package dev.holdup.stats;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;

/** One name's waiting time, by the code that held the lock meanwhile. */
public final class Blame {
  private static final int MOST_HOLDERS = 32;

  /** One holder's part of a wait; the parts of a wait add up to one. */
  public record Share(String function, double part) {}

  private final Map<String, DoubleAdder> seconds = new ConcurrentHashMap<>(2);

  public void charge(String function, double nanos) {
    DoubleAdder account = seconds.get(function);
    if (account == null) {
      String holder = seconds.size() < MOST_HOLDERS ? function : StatsTable.OTHER;
      DoubleAdder fresh = new DoubleAdder();
      DoubleAdder rival = seconds.putIfAbsent(holder, fresh);
      account = rival == null ? fresh : rival;
    }
    account.add(nanos / 1e9);
  }

  /** Takes how much each function holds. */
  public static Share[] shares(Map<String, Long> parts) {
    double all = parts.values().stream().mapToLong(Long::longValue).sum();
    return parts.entrySet().stream()
        .map(part -> new Share(part.getKey(), part.getValue() / all))
        .toArray(Share[]::new);
  }

  public void charge(Share[] shares, long nanos) {
    for (Share share : shares) {
      charge(share.function(), nanos * share.part());
    }
  }

  public Map<String, Double> read() {
    Map<String, Double> totals = new HashMap<>();
    for (Map.Entry<String, DoubleAdder> account : seconds.entrySet()) {
      totals.put(account.getKey(), account.getValue().sum());
    }
    return totals;
  }
}
