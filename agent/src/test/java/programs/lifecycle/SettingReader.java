package programs.lifecycle;

/** Reads a system property, and sets none. */
public final class SettingReader {
  private SettingReader() {}

  public static void main(String[] arguments) {
    System.out.println(System.getProperty("java.net.preferIPv4Stack"));
  }
}
