package dev.holdup.export.http;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.thread.AgentThreads;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Serves all clients from one thread that never waits for any of them.
 *
 * <p>A client that drips its request or never reads its reply therefore costs a buffer and no
 * thread. Deadlines are absolute, so progress does not extend them, and when connections or memory
 * run short the oldest connection goes: a newcomer is always served. One thread also caps what any
 * number of clients can take from the application at one core.
 *
 * <p>The JDK's own server is no option: it starts java.util.logging, freezes JVM-wide settings, and
 * is traced by other agents as if it were the application's.
 */
final class Server {
  /**
   * What clients may take.
   *
   * @param request the time to send a whole request
   * @param reply the time to read a whole reply
   * @param heldBytes the size of all unfinished replies but the newest
   */
  record ClientLimits(int connections, Duration request, Duration reply, long heldBytes) {
    static final ClientLimits USUAL =
        new ClientLimits(
            Budget.CONNECTIONS.entries(),
            Duration.ofSeconds(5),
            Duration.ofSeconds(15),
            Budget.REPLY_BYTES.entries());
  }

  /** Something to do at intervals on the server's thread, which saves it a thread of its own. */
  record PeriodicTask(Duration period, Runnable work) {}

  private final List<HttpConnection> oldestFirst = new ArrayList<>();
  private final ServerSocketChannel listener;
  private final Selector selector;
  private final ClientLimits limits;
  private final Function<RequestHead, Answer> routes;
  private final PeriodicTask periodic;
  private final Consumer<Throwable> errors;
  private final Thread thread = AgentThreads.create("http", this::run);
  private long periodicDue;

  /** Binds, and serves once started. */
  Server(
      InetSocketAddress address,
      ClientLimits limits,
      Function<RequestHead, Answer> routes,
      PeriodicTask periodic,
      Consumer<Throwable> errors)
      throws IOException {
    this.limits = limits;
    this.routes = routes;
    this.periodic = periodic;
    this.errors = errors;
    selector = Selector.open();
    try {
      listener = listen(address, selector);
    } catch (IOException | RuntimeException e) {
      selector.close();
      throw e;
    }
  }

  private static ServerSocketChannel listen(InetSocketAddress address, Selector selector)
      throws IOException {
    // Either wildcard means every address, in each family that this JVM has.
    boolean everywhere = address.getAddress().isAnyLocalAddress();
    ServerSocketChannel listener =
        address.getAddress() instanceof Inet4Address && !everywhere
            ? ServerSocketChannel.open(StandardProtocolFamily.INET)
            : ServerSocketChannel.open();
    try {
      listener
          .bind(everywhere ? new InetSocketAddress(address.getPort()) : address, 256)
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_ACCEPT);
      return listener;
    } catch (IOException | RuntimeException e) {
      listener.close();
      throw e;
    }
  }

  void start() {
    thread.start();
  }

  int port() {
    return listener.socket().getLocalPort();
  }

  private void run() {
    periodicDue = System.nanoTime() + periodic.period().toNanos();
    while (selector.isOpen()) {
      try {
        turn();
      } catch (Throwable e) {
        recover(e);
      }
    }
    oldestFirst.forEach(HttpConnection::close);
  }

  private void recover(Throwable cause) {
    try {
      if (selector.isOpen()) {
        // With no file descriptor or no heap left, trying again at once would spin.
        LockSupport.parkNanos(200_000_000);
        errors.accept(cause);
      }
    } catch (Throwable ignored) {
      // With the heap full, even logging the error fails. The thread must live to serve afterwards.
    }
  }

  private void turn() throws IOException {
    // An application that interrupts all threads would otherwise keep select from waiting.
    Thread.interrupted();
    long now = System.nanoTime();
    if (now - periodicDue >= 0) {
      periodicDue = now + periodic.period().toNanos();
      periodic.work().run();
    }
    long nanos = periodicDue - now;
    for (HttpConnection connection : oldestFirst) {
      nanos = Math.min(nanos, connection.nanosLeft(now));
    }
    selector.select(Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanos) + 1));
    // Deadlines are checked against this time, so that answering one client cannot time out
    // another.
    long selected = System.nanoTime();
    List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
    selector.selectedKeys().clear();
    for (SelectionKey key : ready) {
      if (key.isValid() && key.attachment() instanceof HttpConnection connection) {
        advance(connection, key);
      }
    }
    for (HttpConnection connection : List.copyOf(oldestFirst)) {
      if (connection.nanosLeft(selected) <= 0 && !connection.resume(selector)) {
        drop(connection);
      }
    }
    accept();
  }

  private void accept() throws IOException {
    SocketChannel channel = listener.accept();
    if (channel == null) {
      return;
    }
    if (oldestFirst.size() >= limits.connections()) {
      drop(
          oldestFirst.stream()
              .filter(one -> one.heldBytes() == 0)
              .findFirst()
              .orElse(oldestFirst.get(0)));
    }
    HttpConnection connection = new HttpConnection(channel, limits);
    oldestFirst.add(connection);
    channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, connection);
  }

  private void advance(HttpConnection connection, SelectionKey key) {
    try {
      if (!connection.advance(key, routes)) {
        drop(connection);
      }
    } catch (IOException clientLeft) {
      drop(connection);
    }
    long held = 0;
    for (int i = oldestFirst.size() - 1; i >= 0; i--) {
      HttpConnection older = oldestFirst.get(i);
      held += older.heldBytes();
      if (held > limits.heldBytes() && older.heldBytes() > 0 && older != connection) {
        drop(older);
      }
    }
  }

  private void drop(HttpConnection connection) {
    oldestFirst.remove(connection);
    connection.close();
  }

  /** Frees the port at once. The thread ends as soon as the reply that it is making is made. */
  void close() {
    closeQuietly(selector);
    closeQuietly(listener);
    try {
      thread.join(2000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException ignored) {
      // The descriptor is released all the same, and nothing else is left to do.
    }
  }
}
