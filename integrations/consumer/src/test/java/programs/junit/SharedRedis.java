package programs.junit;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.holdup.junit.HoldupExtension;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Scanner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;

/** The first call borrows the connection that the factory shares from then on. */
@ExtendWith(HoldupExtension.class)
public class SharedRedis {
  private static final LettuceConnectionFactory FACTORY = start();

  @Test
  void pings() throws InterruptedException {
    try (RedisConnection connection = FACTORY.getConnection()) {
      assertEquals("PONG", connection.ping());
    }
    Thread.sleep(1500);
  }

  private static LettuceConnectionFactory start() {
    try {
      ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      Thread redis = new Thread(new Stub(server));
      redis.setDaemon(true);
      redis.start();
      LettuceConnectionFactory factory =
          new LettuceConnectionFactory(
              new RedisStandaloneConfiguration(
                  server.getInetAddress().getHostAddress(), server.getLocalPort()),
              LettucePoolingClientConfiguration.defaultConfiguration());
      factory.start();
      return factory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Knows no command but PING. */
  private record Stub(ServerSocket server) implements Runnable {
    @Override
    public void run() {
      try (Socket client = server.accept()) {
        Scanner commands = new Scanner(client.getInputStream(), US_ASCII);
        while (commands.findWithinHorizon("\\*\\d+\r\n\\$\\d+\r\n(\\w+)\r", 0) != null) {
          boolean ping = commands.match().group(1).equals("PING");
          String reply = ping ? "+PONG\r\n" : "-ERR unknown command\r\n";
          client.getOutputStream().write(reply.getBytes(US_ASCII));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
