package sample.shop;

import java.util.function.Consumer;
import java.util.function.Supplier;

/** A service that can be swapped for a fresh one, as a restart would do. */
public final class Replaceable<T> {
  private final Supplier<T> factory;
  private final Consumer<T> retire;
  private volatile T current;

  Replaceable(Supplier<T> factory) {
    this(factory, old -> {});
  }

  Replaceable(Supplier<T> factory, Consumer<T> retire) {
    this.factory = factory;
    this.retire = retire;
    this.current = factory.get();
  }

  T get() {
    return current;
  }

  public void replace() {
    retire.accept(current);
    current = factory.get();
  }
}
