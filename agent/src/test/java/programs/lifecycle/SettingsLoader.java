package programs.lifecycle;

import java.io.IOException;
import java.io.StringReader;
import programs.Stage;

/** Sets whatever system properties its argument says. */
public final class SettingsLoader {
  private SettingsLoader() {}

  public static void main(String[] arguments) throws IOException {
    System.getProperties().load(new StringReader(arguments[0]));
    Stage.reach("loaded");
  }
}
