package dev.holdup.export.report;

import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Incident.Change;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Prose;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which changes of an incident are logged. The log alone must explain it, even if the JVM
 * is killed half way, and must stay short however long it lasts or flaps.
 *
 * <p>So each kind of message comes at intervals that grow, and one rate limit covers all incidents.
 * A message that completes what the log has begun to tell is not limited.
 */
public final class IncidentLog implements Listener, AutoCloseable {
  static final int BURST = 30;
  static final int SECONDS_EACH = 300;

  /** A stall is told again once it has lasted this long, and then at four times the length. */
  private static final double FIRST_REMINDER_SECONDS = 15;

  /** So many new causes or roots are told at once. Later ones wait until its length has doubled. */
  private static final int PROMPT_REVISIONS = 3;

  private final Map<Long, Story> stories = new HashMap<>();
  private final EventLog log;
  private final Pace pace;
  private long leftOut;
  private long leftOutTold;

  /** What the log has said of one incident. */
  private static final class Story {
    @Nullable Incident told;
    int revisions;
    double reminderSeconds = FIRST_REMINDER_SECONDS;
    double stalledAtLastEnd;
    boolean leftOut;

    boolean hasNewRoot(Incident now) {
      return told == null
          || !told.root().equals(now.root())
          || (told.stall().root().stack().isEmpty() && !now.stall().root().stack().isEmpty());
    }

    boolean isRevised(Incident now) {
      return told != null && (hasNewRoot(now) || !told.cause().equals(now.cause()));
    }

    /** For how long it has stalled since it began or last came back. */
    double stretch(Incident now) {
      return now.stalledSeconds() - stalledAtLastEnd;
    }

    boolean isDue(Incident now, Change change) {
      if (told == null) {
        return true;
      }
      boolean revision =
          isRevised(now) && (revisions < PROMPT_REVISIONS || now.seconds() >= 2 * told.seconds());
      return switch (change) {
        case BEGAN, CUT_SHORT -> true;
        case WORSENED -> revision || stretch(now) >= reminderSeconds;
        case RESUMED -> Integer.bitCount(now.times()) == 1;
        case ENDED -> told.isOpen();
        case CLOSED -> told.isOpen() || told.times() != now.times();
      };
    }

    void note(Incident now) {
      revisions += isRevised(now) ? 1 : 0;
      if (stretch(now) >= reminderSeconds) {
        reminderSeconds = 4 * stretch(now);
      }
      told = now;
    }
  }

  public IncidentLog(LogFormat format, Log log, LongSupplier nanos) {
    this.log = new EventLog(format, log);
    this.pace = new Pace(SECONDS_EACH, BURST, nanos);
  }

  @Override
  public synchronized void changed(Incident incident, Change change) {
    Story story = stories.computeIfAbsent(incident.id(), id -> new Story());
    if (change == Change.CLOSED || change == Change.CUT_SHORT) {
      stories.remove(incident.id());
    }
    if (story.isDue(incident, change)) {
      boolean completes = change == Change.CUT_SHORT || (story.told != null && !incident.isOpen());
      if (completes || pace.take()) {
        tellLeftOut();
        IncidentMessage message = new IncidentMessage(incident, change, story.hasNewRoot(incident));
        log.write(message::text, message::writeFields);
        story.note(incident);
      } else if (!story.leftOut) {
        story.leftOut = true;
        // Another message may never come, so the count does not always wait for one.
        if (Long.bitCount(++leftOut) == 1) {
          tellLeftOut();
        }
      }
    }
    if (change == Change.ENDED) {
      story.stalledAtLastEnd = incident.stalledSeconds();
    }
  }

  @Override
  public synchronized void close() {
    tellLeftOut();
  }

  private void tellLeftOut() {
    long count = leftOut - leftOutTold;
    if (count > 0) {
      leftOutTold = leftOut;
      String message =
          "too many incidents: the log leaves out all or part of "
              + Prose.counted(count, "more incident")
              + "; the report has the latest and the worst";
      log.write(
          () -> message,
          json -> {
            json.name("event").value("incidents_left_out");
            json.name("count").value(count).name("message").value(message);
          });
    }
  }
}
