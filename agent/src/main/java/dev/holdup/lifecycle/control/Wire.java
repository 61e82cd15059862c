package dev.holdup.lifecycle.control;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One conversation: a request, any number of {@link #PROGRESS} messages, and an answer. The two
 * ends may be different releases, so a word keeps its meaning for good.
 */
public final class Wire implements Closeable {
  /** Starts the agent argument that asks for a socket and no more. The jar's path follows. */
  public static final String SUMMONS = "@command-line:";

  /** Request: start watching. The text is the options. */
  public static final String ATTACH = "attach";

  /** Request: the report, which follows the {@link #DONE} as JSON up to the end of the stream. */
  public static final String REPORT = "report";

  /** Request: the profile since the start, sent like a report. The text is the view. */
  public static final String PROFILE = "profile";

  /** Request: what the page's charts show, sent like a report. It is empty with no port. */
  public static final String HISTORY = "history";

  public static final String DETACH = "detach";

  /** The text is {@code DONE/TOTAL}, in classes. */
  public static final String PROGRESS = "progress";

  /** Answer: the request was carried out. */
  public static final String DONE = "done";

  /** Answer: the agent was watching already. */
  public static final String UNCHANGED = "unchanged";

  /** Answer: the agent listens, but watches nothing. */
  public static final String IDLE = "idle";

  public static final String BAD_OPTION = "bad-option";
  public static final String FAILED = "failed";

  /** One of the words above, and its text. */
  public record Message(String word, String text) {}

  private static final Duration WAKING = Duration.ofSeconds(10);
  private static final Duration RETRY = Duration.ofMillis(20);

  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;

  Wire(SocketChannel channel) {
    this.channel = channel;
    this.in = new DataInputStream(Channels.newInputStream(channel));
    this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
  }

  /** Null if no agent is there, or only what an earlier process with this pid left behind. */
  public static @Nullable Wire connect(Address address) throws IOException {
    boolean waking = Files.isDirectory(address.folder()) && !Files.exists(address.socket());
    if (waking) {
      Files.deleteIfExists(address.asleep());
    }
    long deadline = System.nanoTime() + (waking ? WAKING.toNanos() : 0);
    while (true) {
      try {
        return new Wire(SocketChannel.open(UnixDomainSocketAddress.of(address.socket())));
      } catch (SocketException nobodyListens) {
        if (System.nanoTime() - deadline >= 0) {
          return null;
        }
        LockSupport.parkNanos(RETRY.toNanos());
      }
    }
  }

  public void send(String word, String text) throws IOException {
    out.writeUTF(word);
    out.writeUTF(text);
    out.flush();
  }

  public Message receive() throws IOException {
    return new Message(in.readUTF(), in.readUTF());
  }

  /** For what follows the last message. */
  public InputStream input() {
    return in;
  }

  public OutputStream output() {
    return out;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
