package dev.holdup.analysis;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Listener;
import dev.holdup.record.events.Event;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves slow waits and holds into what a span needs. */
public final class Episodes {
  private final Places places;
  private final Clock clock;
  private final Listener listener;

  public Episodes(Places places, Clock clock, Listener listener) {
    this.places = places;
    this.clock = clock;
    this.listener = listener;
  }

  public void take(Event event) {
    if (event instanceof Event.SlowWait wait) {
      Episode.Wait detail = new Episode.Wait(wait.outcome(), holder(wait.behind()));
      publish(wait.stats(), wait.start(), wait.end(), wait.call(), detail);
    } else if (event instanceof Event.SlowHold hold) {
      publish(
          hold.stats(), hold.start(), hold.end(), hold.call(), new Episode.Hold(hold.waiters()));
    }
  }

  private Episode.@Nullable Holder holder(@Nullable BlockingHold hold) {
    if (hold == null) {
      return null;
    }
    CallStack holding = hold.holding();
    Place place = hold.acquire.place();
    CallStack acquired =
        hold.acquire.stack() == null && holding != null && place != null
            ? Where.acquireIn(holding, place)
            : hold.acquire.stack();
    Where where = Where.of(places, place, acquired);
    List<String> stack = holding == null ? where.stack() : Where.text(holding);
    return new Episode.Holder(hold.acquire.thread(), where.site(), stack, hold.trace());
  }

  private void publish(LockStats stats, long start, long end, Call call, Episode.Detail detail) {
    Where where = Where.of(places, call);
    long began = clock.epochNanos(start);
    listener.happened(
        new Episode(
            stats.name,
            stats.kind,
            began,
            began + end - start,
            call.thread(),
            where.function(),
            where.stack(),
            call.trace(),
            detail));
  }
}
