package dev.holdup.base.model;

import org.jspecify.annotations.Nullable;

/** Reads the application's current span. Called on the application's threads, from hooks. */
public interface TraceSource {
  @Nullable TraceContext current();
}
