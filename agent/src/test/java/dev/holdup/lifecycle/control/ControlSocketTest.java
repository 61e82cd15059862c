package dev.holdup.lifecycle.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
@DisabledOnOs(OS.WINDOWS)
class ControlSocketTest {
  @TempDir Path temporary;

  private Address address() {
    return new Address(temporary, "1", ProcessHandle.current().pid());
  }

  private ControlSocket echo() throws IOException {
    return ControlSocket.open(
        address(), false, (request, wire) -> wire.send(Wire.DONE, request.text()));
  }

  private void assertAnswers() throws IOException {
    try (Wire wire = Wire.connect(address())) {
      wire.send(Wire.ATTACH, "a\nb");
      assertThat(wire.receive()).isEqualTo(new Wire.Message(Wire.DONE, "a\nb"));
    }
  }

  @Test
  void aStaleFolderIsReplacedByOneThatOnlyTheOwnerCanEnter() throws IOException {
    Files.createDirectory(address().folder());
    Files.setPosixFilePermissions(address().folder(), PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.createFile(address().socket());
    try (ControlSocket socket = echo()) {
      assertThat(address().socket()).as("the socket, before it is wanted").doesNotExist();
      assertAnswers();
      assertThat(Files.getPosixFilePermissions(address().folder()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aLinkInThePlaceOfTheFolderIsNotFollowed() throws IOException {
    Path elsewhere = Files.createDirectory(temporary.resolve("elsewhere"));
    Path kept = Files.createFile(elsewhere.resolve(address().socket().getFileName()));
    Files.createSymbolicLink(address().folder(), elsewhere);
    assertThatIOException().isThrownBy(this::echo);
    assertThat(kept).isRegularFile();
  }

  @Test
  void leftoversOfDeadJvmsAreRemovedButNotThoseOfOtherContainers() throws IOException {
    Path dead = Files.createDirectory(new Address(temporary, "1", Integer.MAX_VALUE).folder());
    Path foreign = Files.createDirectory(new Address(temporary, "2", Integer.MAX_VALUE).folder());
    try (ControlSocket socket = echo()) {
      assertAnswers();
    }
    assertThat(dead).doesNotExist();
    assertThat(foreign).exists();
  }

  @Test
  void aSilentCommandHoldsUpNoOtherAndIsDroppedAtClose() throws IOException {
    ControlSocket socket = echo();
    try (Wire silent = Wire.connect(address())) {
      assertAnswers();
      socket.close();
      assertThatIOException().isThrownBy(silent::receive);
    }
  }
}
