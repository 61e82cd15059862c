package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.Library.Trait.DISPATCHER;
import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.TIMER;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.GROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.REJECT_TASK;

import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.Probe;

/** The JDK, apart from the locks and the semaphore that are woven at the build. */
public final class Jdk {
  private Jdk() {}

  public static Library library() {
    String pool = ThreadPools.JDK;
    return new Library(
            new ThreadPools(
                "ThreadPoolExecutor",
                CREATE.in(pool, "<init>"),
                GROW.in(pool, "addWorker"),
                REJECT_TASK.in(pool, "reject").at(Probe.Position.ENTRY)),
            new ForkJoinPools(),
            new StampedViews())
        .with(DISPATCHER, "java.util.concurrent.")
        .with(LENDING_CALL, "javax.sql.getConnection")
        .with(
            TIMER, "java.util.concurrent.FutureTask.runAndReset", "java.util.TimerThread.mainLoop")
        .clientOf(Peer.HTTP, "jdk.internal.net.http.", "sun.net.www.protocol.http");
  }
}
