package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One hook in a library's class. Of overloads that call each other, only the innermost gets it,
 * unless its parameters choose another.
 *
 * @param methods any of these names; none stands for every method
 * @param parameters how the method's descriptor begins
 * @param argument the index of the parameter that the hook is given, or one of the constants. If
 *     the method lacks that parameter, the hook is given true
 * @param calls for {@link Position#CALL}, how the name and descriptor of the call begin
 * @param outcome for {@link Purpose#FAIL}, if the method alone says how the request has ended
 * @param required whether a version that lacks the method is one that cannot be watched
 */
public record Probe(
    Purpose purpose,
    Position position,
    String className,
    List<String> methods,
    String parameters,
    int argument,
    List<String> calls,
    @Nullable Outcome outcome,
    boolean required) {
  public static final int NO_ARGUMENT = -1;

  /** The parameter of a type that the class lends, or else the first that is an object. */
  public static final int LENT_ARGUMENT = -2;

  /** Where in its method the hook runs. */
  public enum Position {
    ENTRY,
    /** On every way out. */
    EXIT,
    /** Where an exception leaves the method. */
    THROW,
    /** At the entry, and on every way out if the entry has begun an attempt. */
    AROUND,
    /** Before certain calls. */
    CALL
  }

  /** What it means that the hook runs. */
  public enum Purpose {
    /** The pool or the executor has been constructed. */
    CREATE(Position.EXIT),
    /** A borrow has ended. It was a wait if it passed a {@link #QUEUE}. */
    BORROW(Position.EXIT),
    QUEUE(Position.CALL),
    /** A borrow with no known point at which it queues, or whose answer may come later. */
    ATTEMPT(Position.AROUND),
    /** This object, or the one that the method returns, will get the current attempt's answer. */
    BIND(Position.EXIT),
    /** An object from {@link #BIND} gets what it asked for. */
    GRANT(Position.ENTRY),
    FAIL(Position.ENTRY),
    /** The object has been constructed that the application must keep to return an item. */
    WRAP(Position.EXIT),
    /** That wrapper exposes the object behind it, which the application may keep instead. */
    UNWRAP(Position.ENTRY),
    /** This object is an item, which the current thread is going to work with and to return. */
    TAKE_OVER(Position.ENTRY),
    RETURN(Position.ENTRY),
    /** The pool refused a return. */
    REFUSE(Position.THROW),
    /** The executor is adding a thread. */
    GROW(Position.ENTRY),
    START_TASK(Position.ENTRY),
    REJECT_TASK(Position.THROW),
    /** This object runs as a task. */
    RUN_TASK(Position.AROUND),
    /** The receiver is a thread that is being started, or the argument a task being submitted. */
    HAND_OVER(Position.ENTRY),
    /** An executor's thread begins, perhaps with a task. */
    START_WORKER(Position.ENTRY),
    /** An executor's thread has been given its next task. */
    NEXT_TASK(Position.EXIT),
    /** A call of a {@code StampedLock} through one of its views. */
    LOCK_VIEW(Position.AROUND),
    UNLOCK_VIEW(Position.ENTRY),
    /** What the thread acquires or releases meanwhile may change a semaphore's limit. */
    RESIZE(Position.AROUND),
    /** A pool that the thread makes meanwhile belongs to the argument, or else to this object. */
    OWN(Position.AROUND),
    /** The thread runs the {@code @Async} method that is the argument. */
    RUN_ASYNC(Position.AROUND),
    /** The method returns a pipeline that borrows once it is subscribed to. */
    ASSEMBLE(Position.EXIT),
    /** The method returns a pool's own publisher of connections. */
    OFFER(Position.EXIT),
    /** An operator has been constructed, perhaps on that publisher. */
    APPLY(Position.EXIT),
    /** A deferred publisher is given the subscriber that is the argument. */
    SUBSCRIBE(Position.ENTRY);

    private final Position usual;

    Purpose(Position usual) {
      this.usual = usual;
    }

    public Probe in(String className, String... methods) {
      return new Probe(
          this, usual, className, List.of(methods), "(", NO_ARGUMENT, List.of(), null, true);
    }

    /** Creates a probe in a method that an option gives as {@code Class.method}. */
    Probe of(String method) {
      int dot = method.lastIndexOf('.');
      return in(method.substring(0, dot), method.substring(dot + 1));
    }
  }

  /** Whether it belongs in methods of this name. A resizing method's lambdas count with it. */
  public boolean isFor(String method) {
    return methods.isEmpty()
        || methods.contains(method)
        || (purpose == Purpose.RESIZE && method.startsWith("lambda$" + methods.get(0) + '$'));
  }

  public Probe at(Position other) {
    return new Probe(
        purpose, other, className, methods, parameters, argument, calls, outcome, required);
  }

  public Probe taking(String start) {
    return new Probe(
        purpose, position, className, methods, start, argument, calls, outcome, required);
  }

  public Probe given(int index) {
    return new Probe(
        purpose, position, className, methods, parameters, index, calls, outcome, required);
  }

  public Probe before(String... starts) {
    return new Probe(
        purpose,
        position,
        className,
        methods,
        parameters,
        argument,
        List.of(starts),
        outcome,
        required);
  }

  public Probe meaning(Outcome known) {
    return new Probe(
        purpose, position, className, methods, parameters, argument, calls, known, required);
  }

  public Probe optional() {
    return new Probe(
        purpose, position, className, methods, parameters, argument, calls, outcome, false);
  }
}
