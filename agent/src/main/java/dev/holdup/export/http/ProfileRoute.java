package dev.holdup.export.http;

import dev.holdup.base.model.Labelled;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Source;
import dev.holdup.export.profile.ProfileFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/** Answers {@code /api/profile}. */
final class ProfileRoute {
  /** About how much heap one call path of 64 frames keeps while a request waits for its period. */
  private static final int BYTES_A_PATH = 400;

  private static final ProfileFormat[] SERVED = {ProfileFormat.COLLAPSED, ProfileFormat.PPROF};

  private ProfileRoute() {}

  static Answer answer(RequestHead request, Source source, Routes.Finish finish) {
    Profile.View view = Profile.View.named(request.parameter("view", "waiters")).orElse(null);
    String label = request.parameter("format", "collapsed");
    ProfileFormat format = Labelled.find(SERVED, label.toLowerCase(Locale.ROOT)).orElse(null);
    String seconds = request.parameter("seconds", "");
    int period = seconds.matches("\\d{1,9}") ? Integer.parseInt(seconds) : 0;
    if (view == null) {
      return refusal("view must be waiters or holders.");
    } else if (format == null) {
      return refusal("format must be collapsed or pprof.");
    } else if (!seconds.isEmpty() && (period < 1 || period > Profile.LONGEST)) {
      return refusal("seconds must be a whole number from 1 to " + Profile.LONGEST + '.');
    }
    Profile first = source.profile(view);
    if (period == 0) {
      return finish.of(() -> reply(first, format));
    }
    return new Answer.Later(
        Duration.ofSeconds(period),
        1 + BYTES_A_PATH * first.micros().size(),
        () -> finish.of(() -> reply(source.profile(view).since(first), format)));
  }

  private static Response refusal(String advice) {
    return Response.error("400 Bad Request", advice);
  }

  private static Response reply(Profile profile, ProfileFormat format) throws IOException {
    return Response.ok(format.contentType, format.write(profile));
  }
}
