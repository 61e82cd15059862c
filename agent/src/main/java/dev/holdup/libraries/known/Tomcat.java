package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.SIGNAL;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.GROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.OWN;
import static dev.holdup.libraries.adapter.Probe.Purpose.REJECT_TASK;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolOwner;
import dev.holdup.libraries.adapter.Usage;
import dev.holdup.libraries.jdk.ThreadPools;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tomcat. Its one pool is {@code maxConnections}, whose permit the acceptor takes ahead of time.
 */
public final class Tomcat extends PoolAdapter {
  public static final String THREADS = "org.apache.tomcat.util.threads.ThreadPoolExecutor";

  private static final String ENDPOINT = "org.apache.tomcat.util.net.AbstractEndpoint";
  private static final String LATCH = "org.apache.tomcat.util.threads.LimitLatch";
  private static final List<String> TOMCAT =
      List.of("org.apache.tomcat.", "org.apache.coyote.", "org.apache.catalina.");

  private final Member limit = new Member("limit");
  private final Member count = new Member("count");
  private final Member released = new Member("released");

  public static Library library() {
    return new Library(
            new Tomcat(),
            // Tomcat may reject a task internally and then queue it, so only an exception counts.
            new ThreadPools(
                "Tomcat's thread pool",
                CREATE.in(THREADS, "<init>"),
                GROW.in(THREADS, "addWorker").optional(),
                REJECT_TASK.in(THREADS, "execute")),
            // An endpoint is called "TP" until its connector is started, which may be after its
            // limit is set.
            new PoolOwner(
                    "The name of Tomcat's connection limit",
                    "tomcat-connections:",
                    OWN.in(ENDPOINT, "initializeConnectionLatch"))
                .keeping(ENDPOINT, "connectionLimitLatch")
                .unnamedAs("TP"))
        .with(POOL_CLIENT, LATCH)
        // A flag that stays taken for as long as a connection is idle.
        .with(SIGNAL, "org.apache.tomcat.util.net.SocketWrapperBase.");
  }

  Tomcat() {
    super(
        "Tomcat's connection limit",
        List.of(LATCH),
        CREATE.in(LATCH, "<init>"),
        ATTEMPT.in(LATCH, "countUpOrAwait"),
        RETURN.in(LATCH, "countDown"));
    note(Quirk.ONLY_COUNTS, Quirk.HIDES_ITS_QUEUE, Quirk.LENDS_FOR_LONG);
  }

  @Override
  public @Nullable Usage read(Object latch) {
    return released.number(latch) != 0 ? null : Usage.of(limit.number(latch), count.number(latch));
  }

  @Override
  public boolean isSkippedInNames(String className) {
    return super.isSkippedInNames(className) || KnownLibraries.startsWithAny(className, TOMCAT);
  }
}
