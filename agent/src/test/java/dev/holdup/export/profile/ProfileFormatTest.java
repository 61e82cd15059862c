package dev.holdup.export.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.holdup.base.model.Profile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProfileFormatTest {
  private static final Profile PROFILE =
      new Profile(
          Map.of(
              List.of("java.lang.Thread.run", "Shop.<clinit>", "hikari:größe 1"), 90_000_000_000L,
              List.of("java.lang.Thread.run", "Shop.pay", "Shop.lock"), 7L));

  @ParameterizedTest
  @EnumSource
  void whatIsWrittenReadsBack(ProfileFormat format) throws IOException {
    assertThat(format.read(format.write(PROFILE))).isEqualTo(PROFILE);
    assertThat(format.read(format.write(new Profile(Map.of()))).micros()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void anythingElseIsRefused(ProfileFormat format) {
    assertThatIOException().isThrownBy(() -> format.read("<html>{}</html>".getBytes(UTF_8)));
  }

  @Test
  void aNameEndsNeitherALineNorAScript() throws IOException {
    Profile odd = new Profile(Map.of(List.of("Shop.pay", "a;b\n</script><img>"), 1L));

    assertThat(Collapsed.write(odd)).hasLineCount(1).startsWith("Shop.pay;a,b");
    assertThat(new String(ProfileFormat.HTML.write(odd), UTF_8)).containsOnlyOnce("</script>");
  }

  @Test
  void anEditorsMarksAreIgnored() throws IOException {
    String saved = (char) 0xFEFF + Collapsed.write(PROFILE).replace("\n", "\r\n\r\n");

    assertThat(Collapsed.read(saved)).isEqualTo(PROFILE);
    assertThat(ProfileFormat.of("Before.PB.GZ")).isEqualTo(ProfileFormat.PPROF);
  }
}
