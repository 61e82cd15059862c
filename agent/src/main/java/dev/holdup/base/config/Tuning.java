package dev.holdup.base.config;

import dev.holdup.base.model.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The options that decide what is recorded and judged.
 *
 * @param kinds in the option, "lock" stands for reentrant, read and write locks
 * @param fullDetail whether every lock and monitor is rewritten from the start
 * @param locks by the name that follows {@code lock.} in the key
 */
public record Tuning(
    Set<Kind> kinds,
    Duration slow,
    Duration leak,
    Duration stall,
    Scope scope,
    boolean fullDetail,
    boolean exportAll,
    int maxLocks,
    Map<String, LockOptions> locks,
    List<DeclaredPool> pools) {}
