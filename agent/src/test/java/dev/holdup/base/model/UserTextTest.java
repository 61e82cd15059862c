package dev.holdup.base.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UserTextTest {
  @Test
  void aNameOfTheLongestLengthStaysWhole() {
    String name = "n".repeat(UserText.LONGEST);

    assertThat(UserText.cut(name)).isEqualTo(name);
    assertThat(UserText.cut(name + "n")).hasSize(UserText.LONGEST).endsWith("n...");
  }

  @Test
  void aCharacterIsNotCutInHalf() {
    assertThat(UserText.cut("😀".repeat(1000))).endsWith("😀...");
  }
}
