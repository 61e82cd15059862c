package programs.lifecycle;

import java.io.IOException;

/** Main classes that use system properties in ways that name no setting of their own. */
public final class Settings {
  private Settings() {}

  /** Only reads one. */
  public static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) {
      System.out.println(System.getProperty("java.net.preferIPv4Stack"));
    }
  }

  /** Sets whatever its input says. */
  public static final class Loader {
    private Loader() {}

    public static void main(String[] arguments) throws IOException {
      System.getProperties().load(System.in);
    }
  }
}
