package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Two threads want a monitor whose {@code hashCode} and {@code equals} need that monitor too. */
public final class HeldCollection {
  private static final List<String> ROWS = Collections.synchronizedList(new ArrayList<>());

  private HeldCollection() {}

  public static void main(String[] args) throws Exception {
    start("first", HeldCollection::export);
    start("second", HeldCollection::export);
    reach("held");
  }

  private static void export() {
    synchronized (ROWS) {
      sleep(Long.MAX_VALUE);
    }
  }
}
