package dev.holdup.site;

/** The part of a running method from the line of an earlier call to the frame where it is now. */
public record Stretch(int from, StackTraceElement frame) {}
