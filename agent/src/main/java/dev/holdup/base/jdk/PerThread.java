package dev.holdup.base.jdk;

import dev.holdup.hooks.Hooks;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A value for each thread that is inside some hooked method. Unlike with a {@code ThreadLocal},
 * other threads can read it, and nothing stays behind in the thread.
 */
public final class PerThread<T> {
  private record Scoped<T>(T value, @Nullable Scoped<T> outer) {}

  /** By the thread's id. Only that thread changes its entry. */
  private final Map<Long, Scoped<T>> inside = new ConcurrentHashMap<>();

  public void enter(T value) {
    Long id = Hooks.id(Thread.currentThread());
    inside.put(id, new Scoped<>(value, inside.get(id)));
  }

  public void leave() {
    Long id = Hooks.id(Thread.currentThread());
    Scoped<T> entry = inside.get(id);
    if (entry != null && entry.outer != null) {
      inside.put(id, entry.outer);
    } else {
      inside.remove(id);
    }
  }

  public boolean isEmpty() {
    return inside.isEmpty();
  }

  /** The innermost value. */
  public @Nullable T of(Thread thread) {
    Scoped<T> entry = inside.isEmpty() ? null : inside.get(Hooks.id(thread));
    return entry == null ? null : entry.value;
  }
}
