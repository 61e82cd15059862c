package programs.servers;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static programs.servers.Load.check;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Embedded Tomcat, with busy keep-alive clients, clients that hang up, and idle connections. */
final class TomcatWorkload implements Workload {
  private static final String HOST = "127.0.0.1";
  private static final int IDLE_CONNECTIONS = 10;

  private final Tomcat tomcat = new Tomcat();
  private final HttpClient client =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private final List<Socket> idle = new ArrayList<>();
  private final AtomicLong answered = new AtomicLong();
  private final String protocol;
  private int port;

  TomcatWorkload(String protocol) {
    this.protocol = protocol;
  }

  @Override
  public void start(Path folder, int port, int secondPort) throws Exception {
    this.port = port;
    Connector connector = new Connector(protocol);
    connector.setPort(port);
    connector.setThrowOnFailure(true);
    check(connector.setProperty("address", HOST), "Tomcat takes the address");
    // By default Tomcat would close the idle connections after one minute.
    check(connector.setProperty("keepAliveTimeout", "-1"), "Tomcat takes the timeout");
    tomcat.setBaseDir(folder.toString());
    tomcat.setConnector(connector);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "echo", new Echo());
    context.addServletMapping("/", "echo");
    tomcat.start();
  }

  @Override
  public void addTo(Load load) throws IOException {
    for (int i = 0; i < IDLE_CONNECTIONS; i++) {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
      idle.add(socket);
      askOver(socket);
    }
    load.repeat("small", 6, Duration.ofMillis(100), () -> echo(200));
    load.repeat("large", 2, Duration.ofMillis(500), () -> echo(300_000));
    load.repeat(
        "hang-up",
        1,
        Duration.ofMillis(500),
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            askOver(socket);
          }
        });
  }

  private void echo(int bytes) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + HOST + ":" + port + "/"))
            .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[bytes]))
            .build();
    HttpResponse<byte[]> reply = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    check(reply.statusCode() == 200 && reply.body().length == bytes, "the body comes back");
    answered.incrementAndGet();
  }

  /** Makes one request, whose reply has no body, and leaves the connection open. */
  private void askOver(Socket socket) throws IOException {
    socket
        .getOutputStream()
        .write(
            "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n".getBytes(US_ASCII));
    List<String> head =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
            .lines()
            .takeWhile(line -> !line.isEmpty())
            .toList();
    check(!head.isEmpty() && head.get(0).startsWith("HTTP/1.1 200"), head + " is a success");
    answered.incrementAndGet();
  }

  @Override
  public long settle() {
    return answered.get();
  }

  @Override
  public void stop() throws Exception {
    // An answer on each proves that the idle connections stayed open.
    for (Socket socket : idle) {
      askOver(socket);
    }
    tomcat.stop();
    tomcat.destroy();
    for (Socket socket : idle) {
      socket.close();
    }
  }

  private static final class Echo extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getOutputStream().write(request.getInputStream().readAllBytes());
    }
  }
}
