package dev.holdup.state;

/** A lock that any thread may unlock, so that the thread which took it proves nothing. */
public interface Ownerless {}
