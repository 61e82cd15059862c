package dev.holdup.dashboards;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Clients of a service that each ask for one path, again and again. */
final class Callers implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();

  private final int port;
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicLong served = new AtomicLong();
  private volatile boolean closed;

  Callers(int port) {
    this.port = port;
  }

  /** Returns the status of the reply. */
  static int get(int port, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return CLIENT.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }

  void add(int callers, String path, long pauseMillis) {
    for (String each : Collections.nCopies(callers, path)) {
      Thread thread = new Thread(() -> call(each, pauseMillis));
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  private void call(String path, long pauseMillis) {
    try {
      while (!closed) {
        served.addAndGet(get(port, path) == 200 ? 1 : 0);
        Thread.sleep(pauseMillis);
      }
    } catch (IOException | InterruptedException e) {
      // The service has ended, or this caller has been told to.
    }
  }

  long served() {
    return served.get();
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Thread::interrupt);
  }
}
