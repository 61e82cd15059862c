package dev.holdup.state.site;

import dev.holdup.base.model.TraceContext;
import org.jspecify.annotations.Nullable;

/** The thread, place, stack and span of one call. */
public record Call(
    String thread, @Nullable Place place, @Nullable CallStack stack, @Nullable TraceContext trace) {
  @Override
  public @Nullable CallStack stack() {
    return CallStack.ifKept(stack);
  }
}
