package dev.holdup.audit;

import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/**
 * How one test is judged.
 *
 * @param name the test's, for a failure that comes after its end
 * @param grace how long other threads may take, after its end, to give things back
 * @param excused takes a lock's name
 * @param deadlocked is told of the first deadlock, with the test's threads in it. It is called on
 *     the watchdog's thread, and must not block.
 * @param inOwnMethod true on a thread while that runs the test or one of its lifecycle methods
 * @param postponed is given the test's last verdict, if it ends with something out that may still
 *     come back. That takes the {@code nanoTime} at which all tests and extensions were done.
 */
public record TestRules(
    String name,
    Duration grace,
    boolean lockOrder,
    Predicate<String> excused,
    BiConsumer<AssertionError, List<Thread>> deadlocked,
    ThreadLocal<Boolean> inOwnMethod,
    Consumer<LongFunction<List<AssertionError>>> postponed) {}
