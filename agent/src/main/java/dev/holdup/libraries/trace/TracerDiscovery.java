package dev.holdup.libraries.trace;

import dev.holdup.base.thread.AgentThreads;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link SpanReader} for each copy of a tracing library that loads, on a thread of its own.
 *
 * <p>A copy of a library is left alone until the application has loaded its {@link
 * TracingLibrary#gate}, and the thread is parked meanwhile. The JVM has no event for the end of a
 * class's initialisation, which usually follows within milliseconds, so that is polled, ever less
 * often.
 */
final class TracerDiscovery {
  private static final long FIRST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

  private enum Progress {
    SETTLED,
    GATE_NOT_LOADED,
    GATE_NOT_OPEN
  }

  /** A class that some loader defines. The boot loader has no reference. */
  private record Sighting(String name, @Nullable WeakReference<ClassLoader> reference) {
    @Nullable ClassLoader loader() {
      return reference == null ? null : reference.get();
    }

    boolean unloaded() {
      return reference != null && reference.refersTo(null);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean is(String className, @Nullable ClassLoader definer) {
      return name.equals(className) && loader() == definer;
    }
  }

  private final Thread thread = AgentThreads.create("traces", this::run);

  /** Locked while classes load, so nothing is loaded or called while its monitor is held. */
  private final List<Sighting> inbox = new ArrayList<>();

  private final List<Sighting> seen = new ArrayList<>();
  private final List<Sighting> unlinked = new ArrayList<>();
  private volatile SpanReader[] readers = {};
  private volatile boolean closed;

  private TracerDiscovery() {}

  static TracerDiscovery start() {
    TracerDiscovery discovery = new TracerDiscovery();
    // Runs the transformer's path once, so that it has no class left to load.
    discovery.sighted(TracerDiscovery.class.getName(), TracerDiscovery.class.getClassLoader());
    discovery.thread.start();
    return discovery;
  }

  SpanReader[] readers() {
    return readers;
  }

  /** Reports a class to the discovery thread. Safe to call while the class is being defined. */
  void sighted(String name, @Nullable ClassLoader loader) {
    Sighting sighting = new Sighting(name, loader == null ? null : new WeakReference<>(loader));
    synchronized (inbox) {
      inbox.add(sighting);
    }
    LockSupport.unpark(thread);
  }

  void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    long pause = FIRST_PAUSE;
    while (!closed) {
      pause = readInbox() ? FIRST_PAUSE : Math.min(pause + pause / 8, LONGEST_PAUSE);
      boolean opening = false;
      for (Iterator<Sighting> all = unlinked.iterator(); all.hasNext(); ) {
        Progress progress = advance(all.next());
        opening |= progress == Progress.GATE_NOT_OPEN;
        if (progress == Progress.SETTLED) {
          all.remove();
        }
      }
      // An application that interrupts every thread must not turn parking into spinning.
      Thread.interrupted();
      LockSupport.parkNanos(opening ? pause : Long.MAX_VALUE);
    }
  }

  private boolean readInbox() {
    List<Sighting> news = new ArrayList<>();
    synchronized (inbox) {
      news.addAll(inbox);
      inbox.clear();
    }
    for (Sighting sighting : news) {
      if (!hasSeen(sighting.name(), sighting.loader())) {
        seen.add(sighting);
        unlinked.add(sighting);
      }
    }
    return !news.isEmpty();
  }

  private boolean hasSeen(String name, @Nullable ClassLoader loader) {
    for (Iterator<Sighting> all = seen.iterator(); all.hasNext(); ) {
      Sighting sighting = all.next();
      if (sighting.unloaded()) {
        all.remove();
      } else if (sighting.is(name, loader)) {
        return true;
      }
    }
    return false;
  }

  private Progress advance(Sighting sighting) {
    ClassLoader loader = sighting.loader();
    for (TracingLibrary library : TracingLibrary.values()) {
      if (library.api.equals(sighting.name()) && !sighting.unloaded()) {
        try {
          return advance(library, loader);
        } catch (Throwable unknownVersionOrClosedLoader) {
          return Progress.SETTLED;
        }
      }
    }
    return Progress.SETTLED;
  }

  private Progress advance(TracingLibrary library, @Nullable ClassLoader loader) throws Throwable {
    ClassLoader gateLoader = Class.forName(library.gateNeighbour, false, loader).getClassLoader();
    if (!hasSeen(library.gate, gateLoader)) {
      return Progress.GATE_NOT_LOADED;
    }
    if (Unsafe.getUnsafe().shouldBeInitialized(Class.forName(library.gate, false, gateLoader))) {
      return Progress.GATE_NOT_OPEN;
    }
    SpanReader reader = library.link(Class.forName(library.api, false, loader));
    if (reader == null) {
      return Progress.GATE_NOT_OPEN;
    }
    List<SpanReader> live = new ArrayList<>(List.of(readers));
    live.removeIf(SpanReader::unloaded);
    live.add(reader);
    live.sort(Comparator.comparing(SpanReader::library));
    readers = live.toArray(new SpanReader[0]);
    return Progress.SETTLED;
  }
}
