package dev.holdup.export.bridge;

import dev.holdup.base.model.Snapshot;
import dev.holdup.export.instruments.Instruments;
import java.util.List;
import java.util.Map;

/** What {@link Bridge1#METRICS} gives: one map for each metric, as {@code Family} writes it. */
public final class Families {
  private Families() {}

  public static List<Map<String, Object>> of(Snapshot snapshot) {
    return Instruments.ALL.stream().map(one -> one.read(snapshot).toMap()).toList();
  }
}
