package dev.holdup.base.config;

import java.util.List;

/**
 * A pool or a limiter that the user has named in the options.
 *
 * @param acquire methods as {@code Class.method}
 * @param release likewise
 */
public record DeclaredPool(String name, List<String> acquire, List<String> release) {}
