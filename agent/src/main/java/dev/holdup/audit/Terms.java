package dev.holdup.audit;

import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * How one test is judged.
 *
 * @param grace how long other threads may take, after its end, to give things back
 * @param excused takes a lock's name
 * @param deadlocked is told of the first deadlock, with the test's threads in it. It is called on
 *     the watchdog's thread, and must not block.
 */
public record Terms(
    Duration grace,
    boolean lockOrder,
    Predicate<String> excused,
    BiConsumer<AssertionError, List<Thread>> deadlocked) {}
