package dev.holdup.permits;

import dev.holdup.state.Holder;

/**
 * Permits that are out.
 *
 * @param call how the call that took them stands
 * @param exact false if that call also took permits at another line, and returned some
 */
public record PermitHolder(Holder holder, CallState call, boolean exact) {}
