package dev.holdup.export.report;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Incident.Change;
import dev.holdup.base.model.Listener;
import dev.holdup.export.Snapshots;
import java.util.function.LongSupplier;

/** Tells a listener of the life of one incident, like {@link RichReport}'s open one. */
public final class PlayedIncident {
  private static final Incident MODEL = RichReport.snapshot().incidents().get(0);

  private final long id;
  private final Listener listener;
  private final LongSupplier seconds;
  private final long started;
  private long latest;
  private long stalled;
  private int times = 1;
  private boolean open = true;
  String root = MODEL.root();
  Incident.Cause cause = Incident.Cause.SLOWER_HOLDS;

  /** The stall starts now. The clock counts from {@link Snapshots#STARTED}. */
  public PlayedIncident(long id, Listener listener, LongSupplier seconds) {
    this.id = id;
    this.listener = listener;
    this.seconds = seconds;
    this.started = seconds.getAsLong();
    this.latest = started;
  }

  public void tell(Change change) {
    if (change != Change.CLOSED) {
      stalled += open ? seconds.getAsLong() - latest : 0;
      latest = seconds.getAsLong();
      times += change == Change.RESUMED ? 1 : 0;
      open = change != Change.ENDED;
    }
    listener.changed(
        new Incident(
            id,
            Snapshots.STARTED.plusSeconds(started),
            open ? null : Snapshots.STARTED.plusSeconds(latest),
            (double) (latest - started),
            (double) stalled,
            times,
            MODEL.peakWaiters(),
            MODEL.refused(),
            MODEL.waitSeconds(),
            MODEL.lock(),
            MODEL.kind(),
            root,
            MODEL.message(),
            cause,
            MODEL.explanation(),
            MODEL.affected(),
            MODEL.stall()),
        change);
  }
}
