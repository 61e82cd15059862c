package dev.holdup.site;

import dev.holdup.library.DeclaredMethods;
import dev.holdup.library.JdkCode;
import dev.holdup.library.KnownLibraries;
import dev.holdup.model.UserText;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call as users read it.
 *
 * @param site the first frame of the application's own code; failing that, outside the JDK
 * @param function the site as {@code Class.method}
 * @param stack innermost first, and always as far as the site
 */
public record Where(String site, String function, List<String> stack) {
  public static final Where UNKNOWN = new Where("unknown", "unknown", List.of());

  public static Where of(Places places, Call call) {
    return of(places, call.place(), call.stack());
  }

  /** From the stack if there is one, and else from the place alone. */
  public static Where of(Places places, @Nullable Place place, @Nullable CallStack stack) {
    StackTraceElement[] frames = frames(place, stack);
    if (frames.length == 0) {
      return UNKNOWN;
    }
    StackTraceElement site = frames[siteIndex(frames, 0)];
    return new Where(text(site), places.function(site), text(frames));
  }

  /** The site alone, which needs no stack unless the place is in a wrapper. */
  public static @Nullable StackTraceElement site(@Nullable Place place, @Nullable CallStack stack) {
    StackTraceElement[] frames = frames(place, place == null || place.wrapper ? stack : null);
    return frames.length == 0 ? null : frames[siteIndex(frames, 0)];
  }

  private static StackTraceElement[] frames(@Nullable Place place, @Nullable CallStack stack) {
    StackTraceElement[] frames = stack == null ? new StackTraceElement[0] : stack.frames().clone();
    if (place == null) {
      return frames;
    }
    // A frame that was running during an attach has lost its line, which the place still has.
    for (int i = 0; i < frames.length; i++) {
      if (place.isIn(frames[i])) {
        frames[i] = frames[i].getLineNumber() < 0 ? place.frame() : frames[i];
        break;
      }
    }
    return frames.length > 0 ? frames : new StackTraceElement[] {place.frame()};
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
    return List.of(frames).subList(frames.length == 0 ? 0 : siteIndex(frames, 0), frames.length);
  }

  /**
   * The JDK changes how it makes a reflective call once that is frequent, though the path stays.
   */
  public static List<StackTraceElement> withoutReflection(List<StackTraceElement> frames) {
    return frames.stream()
        .filter(frame -> !frame.getClassName().startsWith("jdk.internal.reflect."))
        .toList();
  }

  static int siteIndex(StackTraceElement[] frames, int first) {
    int fallback = -1;
    int outermost = -1;
    for (int i = DeclaredMethods.firstOutside(frames, first); i < frames.length; i++) {
      String type = frames[i].getClassName();
      if (KnownLibraries.runsTests(type) && outermost >= 0) {
        // A test in a library's own package.
        return outermost;
      }
      if (KnownLibraries.isApplication(type)) {
        return i;
      }
      outermost = JdkCode.isClass(type) ? outermost : i;
      fallback = fallback < 0 ? outermost : fallback;
    }
    return Math.max(fallback, first);
  }

  public static List<String> text(@Nullable CallStack stack) {
    return stack == null ? List.of() : text(stack.frames());
  }

  /**
   * A stack that is too deep loses the library frames just inside the site. The lines are made as
   * they are read: a round may describe thousands of stacks, and text takes twice the room of their
   * frames.
   */
  private static List<String> text(StackTraceElement[] frames) {
    int site = frames.length > CallStack.DEPTH ? siteIndex(frames, 0) : 0;
    int lost = Math.min(site, Math.max(0, frames.length - CallStack.DEPTH));
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return text(frames[index < site - lost ? index : index + lost]);
      }

      @Override
      public int size() {
        return frames.length - lost;
      }
    };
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
