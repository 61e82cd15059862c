package dev.holdup.cli.jvm;

import dev.holdup.lifecycle.control.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;

/** A running JVM, as far as it can be known without touching it. */
public interface Jvm {
  long pid();

  /** The main class or jar. */
  String main();

  /** The Java release, such as 17. */
  OptionalInt release() throws IOException;

  Address address();

  /** Fails if it is plain from outside that an attach would not work, or would do harm. */
  void checkAttachable(Path jar) throws Failure, IOException;

  /** Does what the JDK's attach needs in order to find this JVM. */
  void prepareAttach() throws Failure, IOException;

  /** Fails if an answer from this JVM's address could not be had, or not be trusted. */
  void checkAddress() throws Failure, IOException;

  /** The main class, or the jar without its folder: what a target is matched against. */
  default String name() {
    String main = main();
    return main.substring(Math.max(main.lastIndexOf('/'), main.lastIndexOf('\\')) + 1);
  }

  default String describe() {
    return pid() + " (" + name() + ")";
  }
}
