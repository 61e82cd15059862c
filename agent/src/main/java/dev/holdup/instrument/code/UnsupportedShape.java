package dev.holdup.instrument.code;

/** A method's code is not understood well enough to change it safely. */
public final class UnsupportedShape extends Exception {
  private static final long serialVersionUID = 1;

  public UnsupportedShape(String reason) {
    super(reason, null, false, false);
  }
}
