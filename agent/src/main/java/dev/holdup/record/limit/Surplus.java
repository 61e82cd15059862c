package dev.holdup.record.limit;

import dev.holdup.state.site.Call;
import dev.holdup.state.site.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Permits that exist beyond the limit.
 *
 * @param permits negative if an earlier surplus is withdrawn
 * @param release the one that had no acquire, where that is known
 * @param otherRelease where the same thread returned its own permit, just before or after that
 *     release
 * @param suspects where it is not known: every release that could be the one
 */
public record Surplus(
    long permits,
    @Nullable Call release,
    @Nullable Place otherRelease,
    List<StackTotal> suspects) {}
