package dev.holdup.base.model;

/** A finding is confirmed if no correct program could have caused it, and otherwise suspected. */
public enum Confidence implements Labelled {
  CONFIRMED,
  SUSPECTED
}
