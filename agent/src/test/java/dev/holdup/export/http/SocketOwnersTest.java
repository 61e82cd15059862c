package dev.holdup.export.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketOwnersTest {
  private static final InetSocketAddress SERVER = loopback(0x2505);
  private static final InetSocketAddress CLIENT = loopback(0xC001);
  private static final String LISTENER = "0100007F:2505 00000000:0000 0A";
  private static final String SERVERS_END = "0100007F:2505 0100007F:C001 01";
  private static final String CLIENTS_END = "0100007F:C001 0100007F:2505 01";
  private static final String MAPPED = "0000000000000000FFFF00000100007F";

  @TempDir Path proc;

  @BeforeEach
  void layOutProc() throws IOException {
    assumeTrue(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN));
    write("self/uid_map", "         0          0 4294967295\n");
    write("sys/kernel/overflowuid", "65534\n");
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(proc.resolve(name).getParent());
    Files.writeString(proc.resolve(name), text);
  }

  private static String row(String addressesAndState, int uid, int inode) {
    return "   7: %s 00000000:00000000 00:00000000 00000000 %5d        0 %d 1 0 20 4 30 10 -1\n"
        .formatted(addressesAndState, uid, inode);
  }

  /** For a JVM with this uid, whose own end of the connection is listed before the other rows. */
  private SocketOwners owners(int jvm, String rows) throws IOException {
    write("self/net/tcp", "  sl\n" + row(LISTENER, jvm, 1) + row(SERVERS_END, jvm, 2) + rows);
    return new SocketOwners(SERVER, proc.toFile(), new RateLimit(100, 100));
  }

  private static boolean trusts(SocketOwners owners) throws IOException {
    return owners.isTrusted(CLIENT, SERVER, System.nanoTime());
  }

  @ParameterizedTest
  @CsvSource({"1000, 1000, true", "1000, 0, true", "1000, 1001, false", "65534, 65534, true"})
  void trustsTheJvmsUserAndRootInEitherTable(int jvm, int client, boolean trusted)
      throws IOException {
    SocketOwners owners = owners(jvm, row(CLIENTS_END, client, 3));
    assertThat(owners.knowsEveryUser()).isTrue();
    assertThat(trusts(owners)).isEqualTo(trusted);

    write("self/net/tcp6", row(MAPPED + ":C001 " + MAPPED + ":2505 01", client, 3));
    assertThat(trusts(owners(jvm, ""))).isEqualTo(trusted);
  }

  @ParameterizedTest
  @CsvSource({
    "0100007F:C001 0100007F:2505 06, 0, false", // TIME_WAIT
    "0100007F:C001 0100007F:2505 05, 0, false", // Closed, in FIN_WAIT2
    "0100007F:C001 0100007F:2505 05, 3, true", // Only shut down for writing
    "0100007F:C001 0100007F:0016 01, 3, false", // The same port, to another server
    "0200007F:C001 0100007F:2505 01, 3, false" // The same port, on another address
  })
  void rootsUidCountsOnlyOnTheClientsOpenSocket(String socket, int inode, boolean trusted)
      throws IOException {
    assertThat(trusts(owners(1000, row(socket, 0, inode)))).isEqualTo(trusted);
  }

  @ParameterizedTest
  @CsvSource({"1000, 1000, true", "1000, 0, true", "1000, 65534, false", "65534, 65534, false"})
  void inAUserNamespaceTheUidOfAllOutsidersIsNotTrusted(int jvm, int client, boolean trusted)
      throws IOException {
    write("self/uid_map", "         0     100000      65536\n");
    SocketOwners owners = owners(jvm, row(CLIENTS_END, client, 3));
    assertThat(owners.knowsEveryUser()).isFalse();
    assertThat(trusts(owners)).isEqualTo(trusted);
  }

  @Test
  void tablesThatAreMissingOrLackTheListenerTellNothing() throws IOException {
    assertThat(new SocketOwners(SERVER, proc.toFile(), new RateLimit(9, 9)).knowsEveryUser())
        .isFalse();
    write("self/net/tcp", row(CLIENTS_END, 0, 3));
    SocketOwners owners = new SocketOwners(SERVER, proc.toFile(), new RateLimit(9, 9));
    assertThat(owners.knowsEveryUser()).isFalse();
    assertThat(trusts(owners)).isFalse();
  }

  @Test
  void lookUpsShareAnAllowanceOfRowsThatComesBack() throws IOException {
    String others = row("0100007F:0050 0100007F:0051 01", 5, 5).repeat(60);
    SocketOwners owners = owners(1000, others + row(CLIENTS_END, 0, 3));
    long now = System.nanoTime();

    assertThat(owners.isTrusted(CLIENT, SERVER, now)).isTrue();
    assertThatIOException()
        .isThrownBy(() -> owners.isTrusted(CLIENT, SERVER, now))
        .withMessageContaining("too many sockets");
    assertThat(owners.isTrusted(CLIENT, SERVER, now + Clock.SECONDS)).isTrue();
  }
}
