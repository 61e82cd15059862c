package dev.holdup.libraries;

import dev.holdup.libraries.adapter.Adapter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that Holdup knows of one library: what its classes do on their callers' behalf, and the
 * adapters that watch its pools and executors. {@link KnownLibraries} has the list.
 */
public final class Library {
  /** What some of a library's classes do. The classes are given by name prefix. */
  public enum Trait {
    /** They lock on their caller's behalf, so the line to fix is further out. */
    WRAPPER,
    /** They are wrappers that run a callback on the caller's thread if they can, or on another. */
    DISPATCHER,
    /** They are a pool, or borrow from one on their caller's behalf. */
    POOL_CLIENT,
    /** They are never the application, even if they are in its jar or include its main class. */
    COMMON,
    /** Nobody holds the permits of the semaphores with these names: they pace or wake threads. */
    SIGNAL,
    /** They take a permit or a connection and keep it, by design, for as long as they are open. */
    KEEPER,
    /** They borrow a connection at the first statement, and keep it until they are closed. */
    SESSION,
    /** They run a task periodically. A prefix may include the method's name. */
    TIMER,
    /** Calls that give the application something of a pool's to close, as {@code prefix.method}. */
    LENDING_CALL
  }

  /**
   * A class that owns a semaphore and has a name for it.
   *
   * @param prefix put before the value of {@code nameField} to name an instance
   * @param nameField the class's String field with the configured name
   * @param limitGetters the chain of its public getters that gives the limit, if it has one
   * @param resizers the methods whose acquires and releases change the limit
   */
  public record SemaphoreOwner(
      String className,
      String prefix,
      String nameField,
      List<String> limitGetters,
      List<String> resizers) {}

  /** Class name prefixes, by {@link Trait} and by {@link Peer}. */
  final Map<Enum<?>, List<String>> classes = new HashMap<>();

  final List<SemaphoreOwner> semaphores = new ArrayList<>(0);
  public final List<Adapter> adapters = new ArrayList<>();

  /** Creates a library with the adapters for its pools and executors, if it has any. */
  public Library(Adapter... watchers) {
    adapters.addAll(List.of(watchers));
  }

  public Library with(Trait trait, String... prefixes) {
    return add(trait, List.of(prefixes));
  }

  /** A thread that waits inside these classes waits for this peer. */
  public Library clientOf(Peer peer, String... prefixes) {
    return add(peer, List.of(prefixes));
  }

  public Library with(SemaphoreOwner owner) {
    semaphores.add(owner);
    return this;
  }

  Library add(Enum<?> key, List<String> prefixes) {
    List<String> all = new ArrayList<>(prefixes);
    all.addAll(classes.getOrDefault(key, List.of()));
    classes.put(key, all);
    return this;
  }
}
