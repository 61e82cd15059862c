package dev.holdup.adapters;

/** A library's object lacks something that every known version has. */
public final class UnknownShape extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnknownShape(Object owner, String member) {
    super(owner.getClass().getName() + " has no " + member, null, false, false);
  }
}
