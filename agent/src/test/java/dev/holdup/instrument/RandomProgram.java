package dev.holdup.instrument;

import java.util.Random;

/**
 * Writes a class {@code R} whose methods {@code m0(int)}, {@code m1(int)}, ... nest monitors in
 * loops, switches and handlers, and leave them in every way. Each leaves its path in {@code trail}.
 */
final class RandomProgram {
  static final int METHODS = 60;
  static final int INPUTS = 8;

  private static final String[][] RESULTS = {
    {"void", ""},
    {"int", "x"},
    {"long", "trail"},
    {"double", "d"},
    {"String", "String.valueOf(x)"},
    {"Number", "(x > 3 ? (Number) x : (Number) d)"},
    {"int[]", "null"}
  };

  private final Random random;
  private String result = "";
  private int names;

  private RandomProgram(long seed) {
    random = new Random(seed);
  }

  static String source(long seed) {
    RandomProgram program = new RandomProgram(seed);
    StringBuilder methods = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < METHODS; i++) {
      methods.append(program.method(i));
      calls.append("try { r.m%d(x); } catch (IllegalStateException e) {}\n".formatted(i));
    }
    return """
        public class R {
          public static long trail;
          static final Object[] monitors = {new Object(), new Object(), new Object()};
          final java.util.concurrent.Semaphore permits = new java.util.concurrent.Semaphore(9);
          final java.util.concurrent.locks.Lock lock = new java.util.concurrent.locks.ReentrantLock();
          static R one = new R();
          static boolean step(int n) { trail = trail * 31 + n; return (trail >>> 3) %% 3 == 0; }
          %s
          public static void main(String[] arguments) {
            R r = new R();
            for (int x = 0; x < %d; x++) { %s }
            System.out.println("trail " + trail);
          }
        }
        """
        .formatted(methods, INPUTS, calls);
  }

  private String method(int index) {
    String[] type = RESULTS[random.nextInt(RESULTS.length)];
    result = type[1];
    return "public %s %s %s m%d(int x) { double d = x; step(x); %s return %s; }\n"
        .formatted(
            random.nextBoolean() ? "static" : "",
            random.nextBoolean() ? "synchronized" : "",
            type[0],
            index,
            block(3, false),
            result);
  }

  private String block(int depth, boolean inLoop) {
    return "synchronized (monitors[%d]) { %s }\n"
        .formatted(random.nextInt(3), statements(depth, inLoop));
  }

  private String statements(int depth, boolean inLoop) {
    StringBuilder all = new StringBuilder();
    for (int left = random.nextInt(3); left >= 0; left--) {
      all.append(depth == 0 ? simple(inLoop) : compound(depth - 1, inLoop));
    }
    return all.toString();
  }

  private String simple(boolean inLoop) {
    String test = "if (step(" + random.nextInt(99) + ")) ";
    return switch (random.nextInt(8)) {
      case 0 -> test + "return " + result + ";";
      case 1 -> test + "throw new IllegalStateException();";
      case 2 -> test + (inLoop ? "break;" : "x++;");
      case 3 -> test + (inLoop ? "continue;" : "d /= 2;");
      case 4 -> "if (one.permits.tryAcquire(2)) one.permits.release(2);";
      case 5 -> "long w%d = trail; d += w%<d & 7;".formatted(names++);
      case 6 ->
          "one.lock.lock(); try { %s } finally { one.lock.unlock(); }".formatted(simple(inLoop));
      default -> "x++;";
    };
  }

  private String compound(int depth, boolean inLoop) {
    return switch (random.nextInt(9)) {
      case 0, 1 -> block(depth, inLoop);
      case 2 ->
          "for (int i%d = 0; i%<d < 2; i%<d++) { %s }".formatted(names++, statements(depth, true));
      case 3 -> "try { %s } finally { %s }".formatted(statements(depth, inLoop), block(0, inLoop));
      case 4 ->
          "try { %s } catch (RuntimeException e%d) { %s }"
              .formatted(statements(depth, inLoop), names++, statements(depth, inLoop));
      case 5 ->
          "switch (x) { case 1: case 2: case %d: { %s } default: step(0); }"
              .formatted(random.nextBoolean() ? 3 : 900, statements(depth, inLoop));
      case 6 -> "d = switch (x) { default -> { synchronized (monitors) { yield ++x; } } };";
      default -> simple(inLoop);
    };
  }
}
