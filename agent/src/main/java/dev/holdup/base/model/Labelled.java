package dev.holdup.base.model;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** An enum whose constants appear, in lower case, in labels, reports and options. */
public interface Labelled {
  String name();

  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the choice that has exactly this label. */
  static <E extends Labelled> Optional<E> find(E[] choices, String label) {
    return Stream.of(choices).filter(one -> one.label().equals(label)).findFirst();
  }
}
