package dev.holdup.state.site;

import dev.holdup.base.model.UserText;
import dev.holdup.libraries.Application;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call as users read it.
 *
 * @param site the line that takes a lock or a permit for itself, also in a library. For any other
 *     call, the application's innermost frame; with none, the first outside the JDK and the code
 *     that acts for its caller. Unknown for a reactive borrow, where that would be an event loop's
 * @param function the site as {@code Class.method}
 * @param stack innermost first, and always as far as the site and the application's frame
 */
public record Where(String site, String function, List<String> stack) {
  public static final Where UNKNOWN = new Where("unknown", "unknown", List.of());

  public static Where of(Places places, Call call) {
    return of(places, call.place(), call.stack());
  }

  /** From the stack if there is one, and else from the place alone. */
  public static Where of(Places places, @Nullable Place place, @Nullable CallStack stack) {
    StackTraceElement[] frames = frames(place, stack);
    return at(places, frames, siteIndex(place, stack), stack);
  }

  /** The same, with the application's frame as the site even of a library's own lock. */
  public static Where inApplication(
      Places places, @Nullable Place place, @Nullable CallStack stack) {
    return at(places, frames(place, stack), siteIndex(null, stack), stack);
  }

  private static Where at(
      Places places, StackTraceElement[] frames, int site, @Nullable CallStack stack) {
    if (frames.length == 0) {
      return UNKNOWN;
    }
    List<String> lines = text(frames, siteIndex(null, stack));
    return stack != null && stack.isAnonymous()
        ? new Where(UNKNOWN.site, UNKNOWN.function, lines)
        : new Where(text(frames[site]), places.function(frames[site]), lines);
  }

  /** The site alone, which needs no stack unless the place is in a wrapper. */
  public static @Nullable StackTraceElement site(@Nullable Place place, @Nullable CallStack stack) {
    return place != null && !place.wrapper ? place.frame() : own(place, stack);
  }

  /** The application's innermost frame, or the one that stands in for it. */
  public static @Nullable StackTraceElement own(@Nullable Place place, @Nullable CallStack stack) {
    if (place != null && (place.application || isEmpty(stack))) {
      return place.frame();
    } else if (stack == null || isEmpty(stack) || stack.isAnonymous()) {
      return null;
    }
    KeyFrames marks = stack.landmarks();
    return marks.guarded() != null ? marks.guarded() : stack.frames()[marks.named()];
  }

  /**
   * The request or the job that a stack works for: the application's outermost frame, or the one
   * that stands in for it.
   */
  public static @Nullable StackTraceElement endpoint(CallStack stack) {
    StackTraceElement outermost = stack.landmarks().endpoint();
    return outermost != null ? outermost : own(null, stack);
  }

  private static boolean isEmpty(@Nullable CallStack stack) {
    return stack == null || stack.frames().length == 0;
  }

  private static int siteIndex(@Nullable Place place, @Nullable CallStack stack) {
    if (stack == null || isEmpty(stack)) {
      return 0;
    }
    int named = stack.landmarks().named();
    for (int i = 0; place != null && !place.wrapper && i < named; i++) {
      if (place.isIn(stack.frames()[i])) {
        return i;
      }
    }
    return named;
  }

  /** With the method that a proxy guards in place of that proxy's frame. */
  private static StackTraceElement[] frames(@Nullable Place place, @Nullable CallStack stack) {
    if (stack == null || isEmpty(stack)) {
      return place == null ? new StackTraceElement[0] : new StackTraceElement[] {place.frame()};
    }
    StackTraceElement[] frames = stack.frames().clone();
    KeyFrames marks = stack.landmarks();
    if (marks.guarded() != null) {
      frames[marks.own()] = marks.guarded();
    }
    // A frame that was running during an attach has lost its line, which the place still has.
    for (int i = 0; place != null && i < frames.length; i++) {
      if (place.isIn(frames[i])) {
        frames[i] = frames[i].getLineNumber() < 0 ? place.frame() : frames[i];
        break;
      }
    }
    return frames;
  }

  /** The stack of an acquire whose method is still running, cut from its thread's stack now. */
  public static @Nullable CallStack acquireIn(CallStack now, Place place) {
    StackTraceElement[] frames = now.frames();
    for (int i = 0; i < frames.length; i++) {
      if (place.isIn(frames[i])) {
        StackTraceElement[] outer = Arrays.copyOfRange(frames, i, frames.length);
        outer[0] = place.frame();
        return CallStack.of(outer);
      }
    }
    return null;
  }

  /** The frames from the site outwards. Those further in are the lock's own, or a library's. */
  public static List<StackTraceElement> fromSite(@Nullable Place place, @Nullable CallStack stack) {
    StackTraceElement[] frames = frames(place, stack);
    return List.of(frames).subList(siteIndex(place, stack), frames.length);
  }

  /** The frames inside the application's innermost; all, if it has none. */
  public static List<StackTraceElement> insideOwn(CallStack stack) {
    List<StackTraceElement> frames = List.of(stack.frames());
    return stack.hasAnyOfTheApplication() ? frames.subList(0, stack.landmarks().own()) : frames;
  }

  /**
   * The frames from the one that holds what was taken, and whose code gives it back. That may be a
   * library's, inside the site.
   */
  public static List<StackTraceElement> fromTaker(
      @Nullable Place place, @Nullable CallStack stack) {
    if (stack == null || isEmpty(stack)) {
      return List.of(frames(place, null));
    }
    return List.of(stack.frames()).subList(stack.landmarks().taker(), stack.frames().length);
  }

  /**
   * The JDK changes how it makes a reflective call once that is frequent, though the path stays.
   */
  public static List<StackTraceElement> withoutReflection(List<StackTraceElement> frames) {
    return frames.stream()
        .filter(frame -> !frame.getClassName().startsWith("jdk.internal.reflect."))
        .toList();
  }

  public static List<String> text(@Nullable CallStack stack) {
    return stack == null ? List.of() : text(frames(null, stack), siteIndex(null, stack));
  }

  /**
   * A stack that is too deep loses the library frames just inside the application's. The lines are
   * made as they are read: a round may describe thousands of stacks, and text takes twice the room
   * of their frames.
   */
  private static List<String> text(StackTraceElement[] frames, int site) {
    int end = Math.min(frames.length, Math.max(CallStack.DEPTH, site + 1 + CallStack.CALLERS));
    int lost = Math.max(0, end - CallStack.DEPTH);
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return text(frames[index < site - lost ? index : index + lost]);
      }

      @Override
      public int size() {
        return end - lost;
      }
    };
  }

  /** The application's innermost frame among these lines of a stack, if there is one. */
  public static Optional<String> ownIn(List<String> stack) {
    return stack.stream()
        .filter(line -> Application.contains(line.replaceFirst("\\.[^.(]*\\(.*", "")))
        .findFirst();
  }

  /** The function, with the file and the line of the site. */
  public String line() {
    int source = site.lastIndexOf('(');
    return source < 0 ? function : function + site.substring(source);
  }

  /** As in a stack trace, without the loader and the module. */
  public static String text(@Nullable StackTraceElement frame) {
    if (frame == null) {
      return UNKNOWN.site;
    }
    String file = UserText.cut(Objects.requireNonNullElse(frame.getFileName(), "Unknown Source"));
    String line = frame.getLineNumber() >= 0 ? ":" + frame.getLineNumber() : "";
    String source = frame.isNativeMethod() ? "Native Method" : file + line;
    String method = UserText.cut(frame.getClassName()) + '.' + UserText.cut(frame.getMethodName());
    return method + '(' + source + ')';
  }
}
