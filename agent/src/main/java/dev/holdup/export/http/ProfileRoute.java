package dev.holdup.export.http;

import dev.holdup.export.profile.ProfileFormat;
import dev.holdup.model.Profile;
import dev.holdup.model.Source;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;

/** Answers {@code /api/profile}. */
final class ProfileRoute {
  /** What the paths of a reading cost, with some 64 frames to each. */
  private static final int BYTES_A_PATH = 400;

  private ProfileRoute() {}

  static Answer answer(Request request, Source source, Routes.Finish finish) {
    Profile.View view = Profile.View.named(request.parameter("view", "waiters")).orElse(null);
    String label = request.parameter("format", "collapsed");
    ProfileFormat format =
        Stream.of(ProfileFormat.COLLAPSED, ProfileFormat.PPROF)
            .filter(one -> one.label().equalsIgnoreCase(label))
            .findFirst()
            .orElse(null);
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

  private static Reply refusal(String advice) {
    return Reply.error("400 Bad Request", advice);
  }

  private static Reply reply(Profile profile, ProfileFormat format) throws IOException {
    return Reply.ok(format.contentType, format.write(profile));
  }
}
