package dev.holdup.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.Profile;
import dev.holdup.export.profile.Collapsed;
import dev.holdup.export.report.ReportJson;
import dev.holdup.lifecycle.control.Wire;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Answers the requests that only read. */
final class Documents {
  private Documents() {}

  static void send(@Nullable Session session, Wire.Message request, Wire wire) throws IOException {
    if (session == null) {
      wire.send(Wire.IDLE, "");
      return;
    }
    byte[] document = document(session, request).getBytes(UTF_8);
    wire.send(Wire.DONE, "");
    wire.output().write(document);
    wire.output().flush();
  }

  private static String document(Session session, Wire.Message request) {
    Port port = session.port();
    return switch (request.word()) {
      case Wire.PROFILE ->
          Collapsed.write(session.profile(Profile.View.named(request.text()).orElseThrow()));
      case Wire.HISTORY -> port == null ? "" : port.history();
      default -> ReportJson.write(session.snapshot());
    };
  }
}
