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
 * @param name the test's name, for a failure that is reported after its end
 * @param grace how long other threads have to release things after the test ends
 * @param eventLoops whether a blocked event loop fails it
 * @param excused whether the lock with a given name is exempt
 * @param deadlocked receives the first deadlock, and the test's threads in it. It is called on the
 *     watchdog's thread, and must not block.
 * @param inOwnMethod true on a thread while it runs the test or one of its lifecycle methods
 * @param postponed is called if the test ends holding something that may still be released. It
 *     receives a function from the {@code nanoTime} at which all tests and extensions were done to
 *     the test's final failures.
 */
public record TestRules(
    String name,
    Duration grace,
    boolean lockOrder,
    boolean eventLoops,
    Predicate<String> excused,
    BiConsumer<AssertionError, List<Thread>> deadlocked,
    ThreadLocal<Boolean> inOwnMethod,
    Consumer<LongFunction<List<AssertionError>>> postponed) {}
