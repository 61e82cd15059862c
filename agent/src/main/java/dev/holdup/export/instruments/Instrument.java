package dev.holdup.export.instruments;

import dev.holdup.base.model.Snapshot;
import dev.holdup.export.instruments.Family.Point;
import java.util.List;
import java.util.function.Function;

/** The definition of one metric. {@link Family} describes the components. */
public record Instrument(
    String name,
    String unit,
    String help,
    Family.Type type,
    Function<Snapshot, List<Point>> reader) {

  /** Reads its series. Their Prometheus name is what Prometheus makes of the OTLP one. */
  public Family read(Snapshot snapshot) {
    String suffix =
        (unit.equals("s") ? "_seconds" : "") + (type == Family.Type.COUNTER ? "_total" : "");
    return new Family(
        name, name.replace('.', '_') + suffix, unit, help, type, reader.apply(snapshot));
  }
}
