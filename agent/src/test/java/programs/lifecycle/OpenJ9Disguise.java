package programs.lifecycle;

/** An agent that gives the JVM OpenJ9's name, which no flag can. */
public final class OpenJ9Disguise {
  private OpenJ9Disguise() {}

  public static void premain(String arguments) {
    System.setProperty("java.vm.name", "Eclipse OpenJ9 VM");
  }
}
