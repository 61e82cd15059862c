package programs.lifecycle;

import java.util.concurrent.Semaphore;

/** Releases a permit too many as the last thing that it does. */
public final class Brief {
  private Brief() {}

  public static void main(String[] arguments) {
    System.err.println("main runs");
    new Semaphore(1).release();
  }
}
