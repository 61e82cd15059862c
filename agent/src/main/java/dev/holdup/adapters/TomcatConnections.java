package dev.holdup.adapters;

import static dev.holdup.adapters.Probe.Role.ATTEMPT;
import static dev.holdup.adapters.Probe.Role.CREATE;
import static dev.holdup.adapters.Probe.Role.RETURN;

import dev.holdup.library.KnownLibraries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tomcat's {@code maxConnections}. The acceptor takes a permit before it has a connection. */
final class TomcatConnections extends PoolAdapter {
  private static final String LATCH = "org.apache.tomcat.util.threads.LimitLatch";
  private static final List<String> TOMCAT =
      List.of("org.apache.tomcat.", "org.apache.coyote.", "org.apache.catalina.");

  private final Member limit = new Member("limit");
  private final Member count = new Member("count");
  private final Member released = new Member("released");

  TomcatConnections() {
    super(
        "Tomcat's connection limit",
        List.of(LATCH),
        CREATE.in(LATCH, "<init>"),
        ATTEMPT.in(LATCH, "countUpOrAwait"),
        RETURN.in(LATCH, "countDown"));
  }

  @Override
  public @Nullable Usage read(Object latch) {
    return released.number(latch) != 0 ? null : Usage.of(limit.number(latch), count.number(latch));
  }

  @Override
  public boolean isBetween(String className) {
    return super.isBetween(className) || KnownLibraries.startsWithAny(className, TOMCAT);
  }

  @Override
  public boolean hidesItsQueue() {
    return true;
  }

  @Override
  public boolean lendsForLong() {
    return true;
  }

  @Override
  public @Nullable Object lent(Object result) {
    return null;
  }
}
