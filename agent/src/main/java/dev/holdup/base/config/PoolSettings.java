package dev.holdup.base.config;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Collects the {@code pool.NAME.KEY} settings, weakest first, into declared pools. */
final class PoolSettings {
  private final Map<String, Map<PoolKey, Setting>> pools = new LinkedHashMap<>();
  private final Consumer<String> problems;

  PoolSettings(Consumer<String> problems) {
    this.problems = problems;
  }

  void add(Setting setting) {
    String last = setting.lastPart();
    PoolKey key = OptionKey.find(PoolKey.values(), last);
    if (key != null && !setting.name().isEmpty()) {
      pools.computeIfAbsent(setting.name(), any -> new EnumMap<>(PoolKey.class)).put(key, setting);
    } else if (LockKey.named(last) != null) {
      problems.accept(setting.unknown(LockKey.PREFIX, last));
    } else {
      problems.accept(
          setting.unknown(PoolKey.PREFIX, OptionKey.nearest(PoolKey.values(), last).key()));
    }
  }

  List<DeclaredPool> build() {
    List<DeclaredPool> declared = new ArrayList<>();
    for (Map.Entry<String, Map<PoolKey, Setting>> pool : pools.entrySet()) {
      List<String> acquire = methods(pool.getKey(), pool.getValue(), PoolKey.ACQUIRE);
      List<String> release = methods(pool.getKey(), pool.getValue(), PoolKey.RELEASE);
      if (!acquire.isEmpty() && !release.isEmpty()) {
        declared.add(new DeclaredPool(pool.getKey(), acquire, release));
      }
    }
    return List.copyOf(declared);
  }

  /**
   * The methods that one key of a pool names. If it is missing or bad, logs that and returns none.
   */
  private List<String> methods(String pool, Map<PoolKey, Setting> settings, PoolKey key) {
    Setting setting = settings.get(key);
    if (setting == null) {
      String missing = Setting.brief(PoolKey.PREFIX + pool + '.' + key.key());
      Setting other = settings.values().iterator().next();
      problems.accept(other.problem(missing + " is missing; the pool is not watched"));
      return List.of();
    }
    try {
      return List.copyOf(Values.methods(setting.checkedValue()));
    } catch (IllegalArgumentException e) {
      problems.accept(setting.refusal(key, "the pool is not watched"));
      return List.of();
    }
  }
}
