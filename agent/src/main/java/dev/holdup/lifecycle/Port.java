package dev.holdup.lifecycle;

import dev.holdup.base.config.Options;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Source;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.export.http.HttpEndpoint;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the HTTP endpoint, at once or when {@code main} has made its {@link MainSettings}. */
final class Port implements AutoCloseable {
  /** Short, since a client may already be trying to connect. */
  private static final long POLL_NANOS = 5_000_000;

  private final Options options;
  private final Source source;
  private final MainSettings settings;
  private final Log log;
  private final Health health;
  private @Nullable HttpEndpoint endpoint;
  private Consumer<String> announcer = url -> {};
  private volatile String status = "";
  private volatile boolean closed;

  /** The options must have a port. */
  Port(Options options, Source source, MainSettings settings, Log log, Health health) {
    this.settings = settings;
    this.options = options;
    this.source = source;
    this.log = log;
    this.health = health;
  }

  /** Returns false if the port cannot be bound. {@link #status} then says why. */
  boolean open() {
    if (!settings.pending()) {
      return bind();
    }
    int port = options.port().orElseThrow();
    String expected = HttpEndpoint.url(options.host(), port);
    String place = port == 0 ? "on a free port" : "at " + expected;
    status = "live page " + place + " once main has made its network settings";
    AgentThreads.create("port", () -> bindLater(expected)).start();
    return true;
  }

  /**
   * Logs the status again if binding fails, or gives another address than the start-up line did.
   */
  private void bindLater(String expected) {
    try {
      while (!closed && settings.pending()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      if ((!bind() || !isAt(expected)) && !closed) {
        log.line(status);
      }
    } catch (RuntimeException | Error e) {
      log.line("no page or metrics: " + e);
    }
  }

  private synchronized boolean isAt(String url) {
    return endpoint != null && endpoint.url().equals(url);
  }

  private synchronized boolean bind() {
    if (closed) {
      return false;
    }
    settings.aboutToUseNetwork();
    try {
      HttpEndpoint opened = HttpEndpoint.open(options, source, log, health);
      endpoint = opened;
      announcer.accept(opened.secretUrl());
      status = "live page at " + opened.url() + advice(opened);
      return true;
    } catch (IOException e) {
      status = String.valueOf(e.getMessage());
      return false;
    }
  }

  private String advice(HttpEndpoint opened) {
    if (opened.loopback()) {
      return containerAdvice();
    }
    return options.tokenWanted() ? "" : " (only /metrics is open: set token-file to see the page)";
  }

  /** Advice for a port on loopback, which cannot be reached from outside a container. */
  private static String containerAdvice() {
    boolean inside =
        System.getenv("KUBERNETES_SERVICE_HOST") != null
            || new File("/.dockerenv").exists()
            || new File("/run/.containerenv").exists();
    return inside
        ? " (not reachable from outside this container: set host=0.0.0.0 if Prometheus scrapes this port; the Micrometer binder does not need it)"
        : "";
  }

  /** Tells this listener the page's address with its secret, now or once there is a page. */
  synchronized void announceTo(Consumer<String> listener) {
    announcer = listener;
    if (endpoint != null) {
      listener.accept(endpoint.secretUrl());
    }
  }

  /** Empty while there is no page. */
  synchronized String history() {
    return endpoint == null ? "" : endpoint.history();
  }

  /** Where the page is, or why there is none. */
  String status() {
    return status;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (endpoint != null) {
      endpoint.close();
    }
  }
}
