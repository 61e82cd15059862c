package dev.holdup.state.names;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.JdkCode;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Hooking;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a stack to a place or a name, for the calls that no rewritten site has announced: by a
 * method reference or reflection, inside the JDK or a library, or from before an attach. The frame
 * says which method it is, and that method's sites or its class file say which field.
 */
public final class Names {
  private final Places places;
  private final SiteFinder finder;
  private final Scope scope;
  private final Callers callers;

  /** The JDK's classes whose sites have been read. */
  private final Set<String> scanned = ConcurrentHashMap.newKeySet();

  public Names(Places places, SiteFinder finder, Scope scope) {
    this.places = places;
    this.finder = finder;
    this.scope = scope;
    callers = new Callers(scope);
    // The first walk loads classes, which must not happen in a hook.
    callers.find();
  }

  /** Who has called the lock that the current thread is in. */
  public @Nullable Caller caller(ThreadState current) {
    current.inAgent(true);
    try {
      return callers.find();
    } finally {
      current.inAgent(false);
    }
  }

  /** Null unless that caller's code is watched. */
  public @Nullable Place placeOfCaller(ThreadState current, Operation operation) {
    return placeOf(caller(current), operation);
  }

  public @Nullable Place placeOf(@Nullable Caller caller, Operation operation) {
    return caller == null || caller.whose() != Caller.Whose.WATCHED
        ? null
        : places.at(caller.frame(), caller.type(), caller.bci(), operation);
  }

  /** The place at which a caller constructs a semaphore of this class. */
  public @Nullable Place placeOfCreation(ThreadState current, Caller caller, Class<?> type) {
    if (type == Semaphore.class) {
      return placeOf(caller, Operation.CREATE);
    }
    StackTraceElement frame = caller.frame();
    current.inAgent(true);
    try {
      Site site =
          finder.creation(caller.type(), frame.getMethodName(), frame.getLineNumber(), type);
      return site == null
          ? places.unnamed(frame, caller.type(), Operation.CREATE)
          : places.add(site, caller.type().getClassLoader());
    } finally {
      current.inAgent(false);
    }
  }

  /** The name of the pool or the executor that this code has made: its bean, field or method. */
  public String of(Creator creator) {
    if (creator.bean != null) {
      return creator.bean;
    }
    Class<?> type = creator.type.get();
    String name =
        type == null ? null : finder.name(type, creator.frame, creator.callee, creator.made);
    return name != null ? name : places.function(creator.frame) + "()";
  }

  /**
   * The place in a parked thread's stack that asked for the lock. Null if the thread had moved on
   * by the time that the stack was taken.
   */
  public @Nullable Place queuedAt(CallStack stack, Kind kind) {
    boolean inLock = false;
    for (StackTraceElement frame : stack.frames()) {
      inLock |= JdkCode.isWatchedLock(frame.getClassName());
      if (!JdkCode.isLockMachinery(frame.getClassName())) {
        Operation operation = kind == Kind.SEMAPHORE ? Operation.ACQUIRE : Operation.LOCK;
        return inLock && isWatched(frame) ? places.at(frame, null, -1, operation) : null;
      }
    }
    return null;
  }

  private boolean isWatched(StackTraceElement frame) {
    if (!JdkCode.isClass(frame.getClassName())) {
      if (places.sites.has(frame.getClassName(), Hooking.UNREAD)) {
        finder.scanUnread(frame.getClassName());
      }
      return scope.covers(frame.getClassName());
    }
    if (scanned.add(frame.getClassName())) {
      finder.scanJdkClass(frame.getClassName());
    }
    return true;
  }

  /**
   * The monitor site that a frame is blocked at, or inside of. Null unless its class file shows a
   * monitor there: a stack may have been taken when its thread had moved on.
   *
   * @param passed how many of the frame's own monitors to go past, asked only if that decides it
   */
  public @Nullable Place monitorIn(StackTraceElement frame, IntSupplier passed) {
    if (!isWatched(frame)) {
      return null;
    }
    List<Place> before = new ArrayList<>(places.in(frame, Operation.METHOD));
    before.addAll(places.in(frame, Operation.BLOCK));
    int line = frame.getLineNumber();
    before.removeIf(place -> line >= 0 && place.site.line() > line);
    if (before.isEmpty()) {
      return null;
    }
    before.sort((one, other) -> Integer.compare(one.site.line(), other.site.line()));
    Place last = before.get(before.size() - 1);
    before.removeIf(place -> !place.site.descriptor().equals(last.site.descriptor()));
    // The interpreter shows a blocked thread at the instruction after the one that it is blocked
    // at, which may be the start of the next block.
    boolean ambiguous = before.size() > 1 && (line < 0 || last.site.line() == line);
    return ambiguous ? before.get(Math.min(passed.getAsInt(), before.size() - 1)) : last;
  }
}
