package dev.holdup.instrument.build;

import dev.holdup.instrument.JdkHook;
import dev.holdup.lifecycle.watch.Preload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the generated files beside the compiled classes. */
public final class Prepare {
  private Prepare() {}

  /** Generates the files. The only argument is the folder of the compiled classes. */
  public static void main(String[] arguments) throws IOException {
    Path classes = Path.of(arguments[0]);
    Files.write(classes.resolve(JdkHook.TEMPLATES), Templates.weave());
    for (Preload preload : Preload.values()) {
      Files.writeString(
          classes.resolve(preload.list()), String.join("\n", ReachedClasses.of(preload, classes)));
    }
  }
}
