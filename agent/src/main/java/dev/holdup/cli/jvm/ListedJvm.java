package dev.holdup.cli.jvm;

import com.sun.tools.attach.VirtualMachine;
import dev.holdup.lifecycle.control.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * A JVM on a system without {@code /proc}, known from the JDK's own list. That list has only this
 * user's JVMs, and only those that accept an attach, so nothing is left to check.
 */
public record ListedJvm(long pid, String main) implements Jvm {
  static List<Jvm> all() {
    return VirtualMachine.list().stream()
        .<Jvm>map(
            jvm -> new ListedJvm(Long.parseLong(jvm.id()), jvm.displayName().split(" ", 2)[0]))
        .toList();
  }

  @Override
  public OptionalInt release() {
    return OptionalInt.empty();
  }

  @Override
  public Address address() {
    return Address.of(pid);
  }

  @Override
  public void checkAttachable(Path jar) {}

  @Override
  public void prepareAttach() {}

  @Override
  public void checkAddress() {}
}
