package dev.holdup.scan.follow;

import dev.holdup.libraries.JdkCode;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a waiter asks for its permit.
 *
 * @param inside the frames inside its site, innermost first, as far as they are known
 */
record AcquirePath(StackTraceElement site, List<StackTraceElement> inside) {

  static @Nullable AcquirePath of(Waiter waiter) {
    Place place = waiter.place();
    CallStack stack = waiter.stack();
    StackTraceElement site =
        place != null && !place.wrapper
            ? place.frame()
            : Where.fromTaker(place, stack).stream().findFirst().orElse(null);
    List<StackTraceElement> frames = stack == null ? List.of() : List.of(stack.frames());
    return site == null
        ? null
        : new AcquirePath(site, frames.subList(0, Math.max(0, frames.indexOf(site))));
  }

  /** Whether the stack is past this line, or further on inside the same call, as behind a proxy. */
  boolean isBehind(CallStack stack) {
    StackTraceElement[] frames = stack.frames();
    for (int i = 0; i < frames.length; i++) {
      if (CallStack.isSameMethod(frames[i], site)) {
        int shared = sharedCallees(frames, i);
        int line = frames[i].getLineNumber();
        boolean later = line < 0 || line > site.getLineNumber();
        return shared == 0 ? later : partsOutsideTheJdk(shared);
      }
    }
    return false;
  }

  /** A stack that shares all of the waiter's frames outside the JDK is waiting too. */
  private boolean partsOutsideTheJdk(int shared) {
    return inside.subList(0, inside.size() - shared).stream()
        .anyMatch(frame -> !JdkCode.isClass(frame.getClassName()));
  }

  /** How many methods inside the site at this index are the same as the waiter's. */
  private int sharedCallees(StackTraceElement[] frames, int index) {
    int shared = 0;
    while (shared < Math.min(index, inside.size())
        && CallStack.isSameMethod(
            frames[index - 1 - shared], inside.get(inside.size() - 1 - shared))) {
      shared++;
    }
    return shared;
  }
}
