package dev.holdup.state.site;

import dev.holdup.libraries.JdkCode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method that made one call earlier, and is in another call now. The earlier call took a permit
 * or borrowed an object, so the question is whether the method will give that back.
 *
 * <p>Two stacks cannot prove that they show the same invocation of the method. A thread may have
 * left it and come back.
 *
 * @param earlier null if the method did not take the permit, and was only handed it
 */
public record Divergence(@Nullable Point earlier, Point now) {
  /** The bytecode index of a call that is known only from a stack. */
  public static final int NO_INDEX = -1;

  /**
   * One call in a method.
   *
   * @param callee the name of the method that it calls, which tells two calls on one line apart;
   *     empty if unknown
   */
  public record Point(StackTraceElement frame, String callee, int bci) {
    public static Point of(Place place) {
      return new Point(place.frame(), "", place.site.bci());
    }

    /** The calls of a stack, outermost first, without the JDK's and those of generated lambdas. */
    public static List<Point> of(StackTraceElement[] frames) {
      List<Point> points = new ArrayList<>();
      for (int i = frames.length - 1; i >= 0; i--) {
        String type = frames[i].getClassName();
        if (!JdkCode.isClass(type) && !type.contains("/")) {
          String callee = i == 0 ? "" : frames[i - 1].getMethodName();
          // On Java 17 the frame itself would keep its class alive.
          StackTraceElement frame =
              new StackTraceElement(
                  type, frames[i].getMethodName(), null, frames[i].getLineNumber());
          points.add(new Point(frame, callee, NO_INDEX));
        }
      }
      return points;
    }

    public int line() {
      return frame.getLineNumber();
    }

    boolean isInMethodOf(Point other) {
      return CallStack.isSameMethod(frame, other.frame);
    }
  }

  /** Whether the method is at a later line now. */
  public boolean isFurtherDown() {
    return earlier != null && now.line() > earlier.line();
  }

  /** Whether the method is at a later line now, or in another call on the same line. */
  public boolean hasGoneOn() {
    return earlier != null
        && (isFurtherDown()
            || (now.line() == earlier.line()
                && !earlier.callee.isEmpty()
                && !now.callee.equals(earlier.callee)));
  }

  /**
   * The methods that two stacks of one thread share, outermost first. The last is the one in which
   * the stacks part. The method that took the acquire's stack is left out, since it has returned.
   *
   * @param nowIsWhole false if the outermost frames of {@code now} are missing
   */
  public static List<Divergence> shared(CallStack acquire, List<Point> now, boolean nowIsWhole) {
    List<Point> earlier = Point.of(acquire.frames());
    List<Divergence> longest = shared(earlier, now);
    // A stack that was cut off may begin anywhere in the other.
    for (int i = 1; !acquire.isWhole() && i < now.size(); i++) {
      longest = longer(longest, shared(earlier, now.subList(i, now.size())));
    }
    for (int i = 1; !nowIsWhole && i < earlier.size(); i++) {
      longest = longer(longest, shared(earlier.subList(i, earlier.size()), now));
    }
    return longest;
  }

  /** The same for two whole stacks. */
  public static List<Divergence> shared(List<Point> earlier, List<Point> now) {
    List<Divergence> shared = new ArrayList<>();
    for (int i = 0; i < Math.min(earlier.size(), now.size()); i++) {
      Point then = earlier.get(i);
      if (!then.isInMethodOf(now.get(i))) {
        break;
      } else if (then.callee.isEmpty()) {
        return shared;
      }
      shared.add(new Divergence(then, now.get(i)));
      if (then.line() != now.get(i).line()) {
        break;
      }
    }
    return shared;
  }

  private static List<Divergence> longer(List<Divergence> one, List<Divergence> other) {
    return other.size() > one.size() ? other : one;
  }

  /** Each invocation of the place's method that is on a stack, for an acquire that has no stack. */
  public static List<Divergence> from(@Nullable Place place, List<Point> now) {
    if (place == null) {
      return List.of();
    }
    return now.stream()
        .filter(point -> place.isIn(point.frame))
        .map(point -> new Divergence(Point.of(place), point))
        .toList();
  }
}
