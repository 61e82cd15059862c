package dev.holdup.analysis.profile;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.UserText;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.StatsTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns stacks into call paths: methods with no lines, outermost first, as far as the site. */
final class CallPaths {
  static final List<String> UNKNOWN = List.of("[unknown]");
  private static final String CUT_OFF = "[deeper callers]";
  private static final int MOST = Budget.CALL_PATHS.entries();

  // Each is emptied when it is full.
  private final Map<Long, List<String>> byStack = new HashMap<>();
  private final Map<String, List<String>> byMethod = new HashMap<>();
  private final Map<String, String> methods = new HashMap<>();

  List<String> of(@Nullable Place place, @Nullable CallStack stack) {
    if (stack == null) {
      // The latest path that was seen to end in this method stands in for the stack.
      List<String> own = path(place, null);
      return byMethod.getOrDefault(own.get(own.size() - 1), own);
    }
    if (byStack.size() >= MOST) {
      byStack.clear();
      byMethod.clear();
      methods.clear();
    }
    List<String> path = byStack.computeIfAbsent(stack.fingerprint(), any -> path(place, stack));
    byMethod.put(path.get(path.size() - 1), path);
    return path;
  }

  /** For a holder that is known only as {@code Class.method}. */
  List<String> of(String function) {
    return function.equals(StatsTable.OTHER)
        ? UNKNOWN
        : byMethod.getOrDefault(function, List.of(function));
  }

  private List<String> path(@Nullable Place place, @Nullable CallStack stack) {
    List<String> path = new ArrayList<>();
    for (StackTraceElement frame : Where.withoutReflection(Where.fromSite(place, stack))) {
      path.add(stack == null ? name(frame) : method(frame));
    }
    if (stack != null && !stack.isWhole()) {
      path.add(CUT_OFF);
    }
    Collections.reverse(path);
    return path.isEmpty() ? UNKNOWN : List.copyOf(path);
  }

  /** The frame's method, in the one copy that all paths share. */
  String method(StackTraceElement frame) {
    return methods.computeIfAbsent(name(frame), Function.identity());
  }

  private static String name(StackTraceElement frame) {
    return UserText.cut(frame.getClassName() + '.' + frame.getMethodName());
  }
}
