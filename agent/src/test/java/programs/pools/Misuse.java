package programs.pools;

import static programs.Stage.reach;

import java.util.NoSuchElementException;
import org.apache.commons.pool2.impl.GenericObjectPool;
import programs.Stage;
import programs.pools.subjects.Things;

/**
 * Is refused by a pool that does not wait, returns one object twice, and closes it with one out.
 */
public final class Misuse {
  private static final GenericObjectPool<Object> things = new GenericObjectPool<>(new Things());

  private Misuse() {}

  public static void main(String[] arguments) throws Exception {
    things.setMaxTotal(1);
    Object thing = things.borrowObject();
    try {
      things.borrowObject(0);
      Stage.check(false, "the pool is empty");
    } catch (NoSuchElementException empty) {
      things.returnObject(thing);
    }
    try {
      closeAgain(thing);
    } catch (IllegalStateException twice) {
      reach("refused");
    }
    things.borrowObject();
    things.close();
    reach("closed");
  }

  private static void closeAgain(Object thing) {
    things.returnObject(thing);
  }
}
