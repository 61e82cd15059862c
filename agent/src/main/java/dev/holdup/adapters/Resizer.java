package dev.holdup.adapters;

import dev.holdup.hooks.Hooks;
import dev.holdup.model.UserText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A method that a {@code lock.NAME.resize} option names. Its hooks say which threads are inside it,
 * so that no other acquire or release needs a stack to find that out.
 */
public final class Resizer extends Adapter {
  /** How deep each thread is in it, by the thread's id. Only that thread changes its entry. */
  private final Map<Long, Integer> depths = new ConcurrentHashMap<>();

  /** Takes it as {@code Class.method}. */
  Resizer(String method) {
    super(UserText.cut(method), List.of(), Probe.Role.RESIZE.of(method));
  }

  public void enter() {
    depths.put(currentThread(), depths.getOrDefault(currentThread(), 0) + 1);
  }

  public void leave() {
    int depth = depths.getOrDefault(currentThread(), 0);
    if (depth > 1) {
      depths.put(currentThread(), depth - 1);
    } else {
      depths.remove(currentThread());
    }
  }

  /** Whether any thread is inside it. */
  public boolean isRunning() {
    return !depths.isEmpty();
  }

  public boolean isRunningOnThisThread() {
    return isRunning() && depths.containsKey(currentThread());
  }

  private static long currentThread() {
    return Hooks.id(Thread.currentThread());
  }

  @Override
  String complaint() {
    return "the resizing method " + title + " is not watched: " + problem();
  }
}
