package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdup.base.budget.RateLimit;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a client on this machine runs as the JVM's user or as root. Linux lists every TCP
 * socket with its owner in {@code /proc/self/net/tcp} and {@code tcp6}, and the client's socket is
 * the row whose two addresses are the reverse of the server's.
 *
 * <p>The tables have no index, so a look-up reads rows until it finds that one. All look-ups share
 * one allowance of rows, which bounds both the longest of them and their share of the time. Used by
 * one thread.
 */
final class SocketOwners {
  private static final int ROWS_A_SECOND = 100_000;
  private static final int ROWS_AT_ONCE = 300_000;
  private static final String ROOT = "0";

  /** Between the addresses and the uid: the state, the queues, the timer and the retransmits. */
  private static final int COLUMNS_BEFORE_UID = 4;

  private final File proc;
  private final RateLimit rows;
  private final Set<String> trusted = new HashSet<>();
  private boolean knowsEveryUser;

  /** Reads this machine's tables. {@code listener} is the address that this JVM has bound. */
  SocketOwners(InetSocketAddress listener) {
    this(listener, new File("/proc"), new RateLimit(ROWS_A_SECOND, ROWS_AT_ONCE));
  }

  SocketOwners(InetSocketAddress listener, File proc, RateLimit rows) {
    this.proc = proc;
    this.rows = rows;
    try {
      // The listener's row gives the JVM's uid, and proves that the tables are real: WSL 1 has
      // empty ones. Listeners come first, so this reads little.
      byte[] any = new byte[listener.getAddress().getAddress().length];
      String own =
          owner(
              listener, new InetSocketAddress(InetAddress.getByAddress(any), 0), System.nanoTime());
      if (own != null) {
        String unmapped = unmappedUid();
        trusted.addAll(List.of(own, ROOT));
        trusted.remove(unmapped);
        knowsEveryUser = unmapped == null;
      }
    } catch (IOException noTables) {
      // Not Linux, or /proc is hidden. No client is then trusted for who it is.
    }
  }

  /** False where the JVM's user or the machine's root may connect and not be recognised. */
  boolean knowsEveryUser() {
    return knowsEveryUser;
  }

  /**
   * Whether the JVM's user or root is known to own the client's end of this connection.
   *
   * @param now the time by {@link System#nanoTime}
   * @throws IOException if the tables cannot be read, or not within the allowance
   */
  boolean isTrusted(InetSocketAddress client, InetSocketAddress server, long now)
      throws IOException {
    if (trusted.isEmpty()) {
      return false;
    }
    String uid = owner(client, server, now);
    // The kernel hands a table out page by page, and can skip a row if others close in between.
    return trusted.contains(uid != null ? uid : owner(client, server, now));
  }

  /**
   * The one uid under which a user namespace shows all users from outside it, the machine's root
   * among them. Null if the JVM is in no such namespace.
   */
  private @Nullable String unmappedUid() throws IOException {
    File map = new File(proc, "self/uid_map");
    boolean allMapped = !map.exists() || text(map).endsWith(" 4294967295");
    return allMapped ? null : text(new File(proc, "sys/kernel/overflowuid"));
  }

  private static String text(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      // In one read, since a file under /proc/sys gives nothing to a second.
      byte[] bytes = new byte[4096];
      return new String(bytes, 0, Math.max(0, in.read(bytes)), ISO_8859_1).strip();
    }
  }

  /** The uid of the open socket with these addresses, or null if there is none. */
  private @Nullable String owner(InetSocketAddress local, InetSocketAddress remote, long now)
      throws IOException {
    String uid = null;
    if (local.getAddress() instanceof Inet4Address) {
      uid = find(new File(proc, "self/net/tcp"), column(local, 4) + column(remote, 4), now);
    }
    // An IPv6 socket can connect to an IPv4 address too, as Java's do.
    File six = new File(proc, "self/net/tcp6");
    return uid == null && six.exists()
        ? find(six, column(local, 16) + column(remote, 16), now)
        : uid;
  }

  private @Nullable String find(File table, String addresses, long now) throws IOException {
    try (BufferedReader reader = new BufferedReader(new FileReader(table, ISO_8859_1))) {
      for (String row = reader.readLine(); row != null; row = reader.readLine()) {
        if (!rows.take(now)) {
          throw new IOException("this machine has too many sockets to search");
        }
        int start = row.indexOf(':') + 1;
        String uid =
            row.startsWith(addresses, start)
                ? uidIfOpen(row.substring(start + addresses.length()))
                : null;
        if (uid != null) {
          return uid;
        }
      }
    }
    return null;
  }

  /** A socket that its process has closed has inode 0, and may show root's uid whoever made it. */
  private static @Nullable String uidIfOpen(String afterAddresses) {
    StringTokenizer columns = new StringTokenizer(afterAddresses);
    for (int i = 0; i < COLUMNS_BEFORE_UID; i++) {
      columns.nextToken();
    }
    String uid = columns.nextToken();
    columns.nextToken(); // The timeout.
    return columns.nextToken().equals("0") ? null : uid;
  }

  /**
   * An address as the kernel prints it, after a space: 32-bit words in the processor's byte order,
   * and then the port.
   *
   * @param length 4 or 16 bytes. In 16, an IPv4 address is mapped to {@code ::ffff:a.b.c.d}
   */
  private static String column(InetSocketAddress address, int length) {
    byte[] bytes = address.getAddress().getAddress();
    ByteBuffer words = ByteBuffer.allocate(length).put(length - bytes.length, bytes);
    if (bytes.length < length) {
      words.putShort(10, (short) 0xFFFF);
    }
    HexFormat hex = HexFormat.of().withUpperCase();
    StringBuilder text = new StringBuilder(" ");
    for (words.order(ByteOrder.nativeOrder()); words.hasRemaining(); ) {
      text.append(hex.toHexDigits(words.getInt()));
    }
    return text.append(':').append(hex.toHexDigits((short) address.getPort())).toString();
  }
}
