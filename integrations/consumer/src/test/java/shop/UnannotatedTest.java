package shop;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** Only auto-detection reaches this class. */
class UnannotatedTest {
  @Test
  void detected() throws Exception {
    new Semaphore(1).acquire(); // permit_leak in detected
  }
}
