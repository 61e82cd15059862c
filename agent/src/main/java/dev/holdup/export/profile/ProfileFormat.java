package dev.holdup.export.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.Labelled;
import dev.holdup.base.model.Profile;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;

/** The forms in which a profile is saved. */
public enum ProfileFormat implements Labelled {
  COLLAPSED("text/plain; charset=utf-8"),
  PPROF("application/octet-stream"),
  HTML("text/html; charset=utf-8");

  public final String contentType;

  ProfileFormat(String contentType) {
    this.contentType = contentType;
  }

  /** The one that a file's name suggests. */
  public static ProfileFormat of(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT);
    return name.matches(".*\\.html?")
        ? HTML
        : name.matches(".*\\.(pprof|pb|gz)") ? PPROF : COLLAPSED;
  }

  public byte[] write(Profile profile) throws IOException {
    return switch (this) {
      case COLLAPSED -> Collapsed.write(profile).getBytes(UTF_8);
      case PPROF -> Pprof.write(profile, Instant.now());
      case HTML -> FlamePage.write(profile);
    };
  }

  /**
   * Reads a profile in this form.
   *
   * @throws IOException with a message for the user
   */
  public Profile read(byte[] saved) throws IOException {
    return switch (this) {
      case COLLAPSED -> Collapsed.read(new String(saved, UTF_8));
      case PPROF -> Pprof.read(saved);
      case HTML -> FlamePage.read(new String(saved, UTF_8));
    };
  }
}
