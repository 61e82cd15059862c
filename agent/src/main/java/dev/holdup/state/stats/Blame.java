package dev.holdup.state.stats;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;

/** One name's waiting time, by the code that held the lock meanwhile. */
public final class Blame {
  private static final int MOST_HOLDERS = 32;

  /** So many accounts are left when room is made. */
  private static final int KEPT = 24;

  /** One holder's part of a wait; the parts of a wait add up to one. */
  public record Share(String function, double part) {}

  private static final class Account {
    final DoubleAdder seconds = new DoubleAdder();

    // For the watchdog: its total at the last review, and when that last grew.
    double reviewed;
    long grew;
  }

  private final Map<String, Account> accounts = new ConcurrentHashMap<>(2);

  public void charge(String function, double nanos) {
    Account account = accounts.get(function);
    if (account == null) {
      String holder = accounts.size() < MOST_HOLDERS ? function : StatsTable.OTHER;
      Account fresh = new Account();
      Account earlier = accounts.putIfAbsent(holder, fresh);
      account = earlier == null ? fresh : earlier;
    }
    account.seconds.add(nanos / 1e9);
  }

  /** Turns how many permits each function holds into its share of a wait. */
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

  /** For the watchdog: moves the holders that were charged longest ago to "other", to make room. */
  public void review(long now) {
    if (accounts.size() <= KEPT) {
      return;
    }
    for (Account account : accounts.values()) {
      double seconds = account.seconds.sum();
      account.grew = seconds > account.reviewed ? now : account.grew;
      account.reviewed = seconds;
    }
    accounts.entrySet().stream()
        .filter(one -> one.getValue().grew != now && !one.getKey().equals(StatsTable.OTHER))
        .sorted(Comparator.comparingLong(one -> one.getValue().grew))
        .limit(accounts.size() - (long) KEPT)
        .toList()
        .forEach(
            one -> {
              accounts.remove(one.getKey());
              charge(StatsTable.OTHER, one.getValue().seconds.sum() * 1e9);
            });
  }

  /** Each holder's seconds. Their sum only grows, but a holder's may move to "other". */
  public Map<String, Double> read() {
    Map<String, Double> totals = new HashMap<>();
    accounts.forEach((holder, account) -> totals.put(holder, account.seconds.sum()));
    return totals;
  }

  /** What was charged between two readings. */
  public static Map<String, Double> growth(Map<String, Double> before, Map<String, Double> after) {
    Map<String, Double> growth = new HashMap<>();
    after.forEach(
        (holder, seconds) -> {
          double more = seconds - before.getOrDefault(holder, 0.0);
          if (more > 0 && !holder.equals(StatsTable.OTHER)) {
            growth.put(holder, more);
          }
        });
    double rest = sum(after) - sum(before) - sum(growth);
    // Less than a microsecond is an error of rounding.
    if (rest > 1e-6) {
      growth.put(StatsTable.OTHER, rest);
    }
    return growth;
  }

  private static double sum(Map<String, Double> seconds) {
    return seconds.values().stream().mapToDouble(one -> one).sum();
  }
}
