package dev.holdup.libraries.adapter;

import dev.holdup.base.jdk.PerThread;
import dev.holdup.base.model.UserText;
import java.util.List;

/**
 * A method that a {@code lock.NAME.resize} option names. Its hooks say which threads are inside it,
 * so that no other acquire or release needs a stack to find that out.
 */
public final class Resizer extends Adapter {
  private final PerThread<Boolean> inside = new PerThread<>();

  /** Creates the adapter for a method written as {@code Class.method}. */
  Resizer(String method) {
    super(UserText.cut(method), null, List.of(), Probe.Purpose.RESIZE.of(method));
  }

  public void enter() {
    inside.enter(true);
  }

  public void leave() {
    inside.leave();
  }

  /** Whether any thread is inside it. */
  public boolean isRunning() {
    return !inside.isEmpty();
  }

  public boolean isRunningOnThisThread() {
    return inside.of(Thread.currentThread()) != null;
  }

  @Override
  String complaint() {
    return "the resizing method " + title + " is not watched: " + problem();
  }
}
