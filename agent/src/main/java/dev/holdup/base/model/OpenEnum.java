package dev.holdup.base.model;

/**
 * A constant of an enum that later releases may extend. The agent itself only makes constants, but
 * a report from a later release may hold a label that is {@link Unknown} here.
 */
public interface OpenEnum<E extends Enum<E>> extends Labelled {
  /** Returns the constant with this label, or else the label as {@link Unknown}. */
  static <E extends Enum<E>> OpenEnum<E> of(OpenEnum<E>[] constants, String label) {
    return Labelled.find(constants, label).orElse(new Unknown<>(label));
  }

  /** A label that no constant has. Readers show it as it is. */
  record Unknown<E extends Enum<E>>(String name) implements OpenEnum<E> {
    @Override
    public String label() {
      return name;
    }
  }
}
