package dev.holdup.record.limit;

import dev.holdup.state.site.Call;

/**
 * All the acquires, or all the releases, that have one stack.
 *
 * @param call the first of them
 * @param odd how many of the permits came with a sign of a fault: for an acquire that its call
 *     threw, for a release that its thread had just been refused or had just returned all that it
 *     held
 */
public record StackTotal(Call call, long since, long permits, long odd) {}
