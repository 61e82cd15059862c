package programs.safety;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Random;
import programs.Stage;

/**
 * Locks while half of the calls of the recorder throw, so that it hears only part of each hold. Its
 * argument is the name that the build has given the hooks.
 */
public final class BrokenRecorder {
  private static final int ROUNDS = 500;

  private BrokenRecorder() {}

  public static void main(String[] arguments) throws Exception {
    Field installed = Class.forName(arguments[0]).getField("recorder");
    Object real = installed.get(null);
    Thread main = Thread.currentThread();
    Random random = new Random(7);
    InvocationHandler flaky =
        (proxy, method, values) -> {
          if (Thread.currentThread().equals(main) && random.nextBoolean()) {
            throw new IllegalStateException("a fault in the recorder");
          }
          return method.invoke(real, values);
        };
    EveryHook locks = new EveryHook();
    Class<?>[] recorder = {installed.getType()};
    installed.set(
        null, Proxy.newProxyInstance(BrokenRecorder.class.getClassLoader(), recorder, flaky));
    for (int round = 0; round < ROUNDS; round++) {
      locks.run();
    }
    installed.set(null, real);
    locks.checkRan(ROUNDS);
    // Long enough for a stale entry in the agent's records to pass for a leak.
    Stage.sleep(1500);
    Aftermath.run();
  }
}
