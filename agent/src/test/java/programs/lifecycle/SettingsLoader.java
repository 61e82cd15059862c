package programs.lifecycle;

import java.io.IOException;

/** Sets whatever system properties its input says. */
public final class SettingsLoader {
  private SettingsLoader() {}

  public static void main(String[] arguments) throws IOException {
    System.getProperties().load(System.in);
  }
}
