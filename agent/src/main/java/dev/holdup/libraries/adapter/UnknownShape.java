package dev.holdup.libraries.adapter;

import org.jspecify.annotations.Nullable;

/**
 * An object cannot be read. Either its class lacks something that every known version has, or this
 * one instance has an empty field, as a proxy or a mock has. {@link Adapter#cannotRead} tells
 * which.
 */
public final class UnknownShape extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The class that lacks the member; null if only the instance is at fault. */
  final @Nullable Class<?> lacking;

  UnknownShape(Object owner, String member, boolean ofItsClass) {
    super(owner.getClass().getName() + " has no " + member, null, false, false);
    lacking = ofItsClass ? owner.getClass() : null;
  }
}
