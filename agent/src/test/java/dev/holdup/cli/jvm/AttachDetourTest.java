package dev.holdup.cli.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class AttachDetourTest {
  @TempDir Path entry;
  @TempDir Path own;
  private Path theirs;

  @BeforeEach
  void makeTheTargetsFolder() throws IOException {
    theirs = Files.createDirectories(entry.resolve("root/tmp"));
  }

  @Test
  void aSharedFolderNeedsNone() throws Exception {
    assertThat(AttachDetour.lay(new Proc(entry), 7, theirs)).isEmpty();
    assertThat(theirs).isEmptyDirectory();
  }

  @Test
  void twoCommandsUseTheSameOne() throws Exception {
    AttachDetour.lay(new Proc(entry), 7, own);
    assertThat(AttachDetour.lay(new Proc(entry), 7, own))
        .contains(own.resolve(".java_pid7"), theirs.resolve(".attach_pid7"));
    assertThat(Files.readSymbolicLink(own.resolve(".java_pid7")))
        .isEqualTo(theirs.resolve(".java_pid7"));
    assertThat(theirs.resolve(".attach_pid7")).isEmptyFile();
  }

  @Test
  void anotherJvmsSocketIsNeitherUsedNorRemoved() throws IOException {
    Path other = Files.createFile(own.resolve(".java_pid7"));
    assertThatThrownBy(() -> AttachDetour.lay(new Proc(entry), 7, own))
        .hasMessageContainingAll(other + " is in the way", "Java 25");
    assertThat(other).isRegularFile();
    assertThat(theirs).isEmptyDirectory();
  }

  @Test
  void withNowhereToLayItTheTargetIsLeftAlone() {
    assertThatThrownBy(() -> AttachDetour.lay(new Proc(entry), 7, own.resolve("absent")))
        .hasMessageContainingAll("has a /tmp of its own", "cannot write to", "Java 25");
    assertThat(theirs).isEmptyDirectory();
  }
}
