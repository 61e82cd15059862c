package dev.holdup.lifecycle.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.holdup.base.thread.AgentThreads;
import java.io.Closeable;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The agent's end of the socket. It needs no port and no second load of the agent, so it serves a
 * JVM with {@code port=off} or with dynamic agents disabled.
 *
 * <p>The folder is the access control. It is always made anew, owner-only from its first moment, so
 * one that somebody else prepared is never used. Each conversation has a thread, so a suspended
 * command holds up no other.
 *
 * <p>The JDK's first Unix domain socket sets up the security providers, whose settings an
 * application may still mean to change in {@code main}. So after a start-up there is only a file in
 * the folder, and the socket is bound once a command has removed it.
 */
public final class ControlSocket implements Closeable {
  private static final int MAX_CONVERSATIONS = 16;
  private static final long PAUSE_NANOS = 500_000_000;

  /** Answers one request. */
  public interface Handler {
    void answer(Wire.Message request, Wire wire) throws IOException;
  }

  private final Address address;
  private final Handler handler;
  private final Map<Wire, Thread> conversations = new ConcurrentHashMap<>();
  private final Thread listener = AgentThreads.create("control", this::listen);
  private @Nullable ServerSocketChannel server;
  private String page = "";
  private volatile boolean closed;

  private ControlSocket(Address address, Handler handler) {
    this.address = address;
    this.handler = handler;
  }

  /**
   * Makes the folder and starts to listen.
   *
   * @param wanted whether a command is known to be on its way
   */
  public static ControlSocket open(Address address, boolean wanted, Handler handler)
      throws IOException {
    ControlSocket socket = new ControlSocket(address, handler);
    try {
      if (wanted) {
        socket.bound();
      } else {
        socket.makeFolder();
        // Not Files.createFile: see Address.innerPid.
        new FileOutputStream(address.asleep().toFile()).close();
      }
      socket.listener.start();
      return socket;
    } catch (IOException | RuntimeException | Error e) {
      socket.close();
      throw e;
    }
  }

  /** Whether a command can find it, which it cannot once a cleaner has emptied the folder. */
  public synchronized boolean isInPlace() {
    return !closed && Files.exists(address.socket());
  }

  /** Leaves the live page's address in the folder. */
  public synchronized void announce(String url) {
    page = url;
    writePage();
  }

  private void writePage() {
    if (closed || page.isEmpty()) {
      return;
    }
    try (FileOutputStream out = new FileOutputStream(address.page().toFile())) {
      out.write(page.getBytes(UTF_8));
    } catch (IOException e) {
      // The list command then shows no URL. Nothing else reads the file.
    }
  }

  private void makeFolder() throws IOException {
    remove(address);
    if (address.folder().getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          address.folder(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(address.folder());
    }
  }

  private synchronized ServerSocketChannel bound() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (server == null) {
      server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    }
    if (server.getLocalAddress() == null) {
      makeFolder();
      writePage();
      server.bind(UnixDomainSocketAddress.of(address.socket()));
    }
    return server;
  }

  private void listen() {
    removeLeftovers();
    File asleep = address.asleep().toFile();
    while (!closed) {
      try {
        if (!asleep.exists()) {
          admit(new Wire(bound().accept()));
          continue;
        }
      } catch (IOException | RuntimeException | Error e) {
        // The socket was closed, or the JVM is short of files, threads or memory. Try again later.
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private void admit(Wire wire) throws IOException {
    boolean started = false;
    try {
      Thread thread = AgentThreads.create("command", () -> converse(wire));
      conversations.put(wire, thread);
      if (conversations.size() <= MAX_CONVERSATIONS && !closed) {
        thread.start();
        started = true;
      }
    } finally {
      if (!started) {
        conversations.remove(wire);
        wire.close();
      }
    }
  }

  private void converse(Wire wire) {
    try (wire) {
      handler.answer(wire.receive(), wire);
    } catch (IOException | RuntimeException | Error e) {
      // The command sees the conversation break off, and says so. The application's handler of
      // uncaught exceptions, which may end the JVM, must not hear of it.
    } finally {
      conversations.remove(wire);
    }
  }

  /** Removes the folders of JVMs that were killed. */
  private void removeLeftovers() {
    File[] entries = address.temporary().toFile().listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      if (entry.getName().startsWith(address.prefix())) {
        try {
          long pid = Long.parseLong(entry.getName().substring(address.prefix().length()));
          if (pid != address.pid() && ProcessHandle.of(pid).isEmpty()) {
            remove(new Address(address.temporary(), address.namespace(), pid));
          }
        } catch (IOException | RuntimeException e) {
          // Another user's, or not an agent's at all.
        }
      }
    }
  }

  private static void remove(Address address) throws IOException {
    if (Files.isDirectory(address.folder(), NOFOLLOW_LINKS)) {
      Files.deleteIfExists(address.page());
      Files.deleteIfExists(address.asleep());
      Files.deleteIfExists(address.socket());
      Files.deleteIfExists(address.folder());
    }
  }

  /** Ends every conversation but the caller's own, which still has an answer to send. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    LockSupport.unpark(listener);
    if (server != null) {
      server.close();
    }
    for (Map.Entry<Wire, Thread> conversation : conversations.entrySet()) {
      if (!conversation.getValue().equals(Thread.currentThread())) {
        conversation.getKey().close();
      }
    }
    remove(address);
  }
}
