package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.holdup.base.config.Options;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Source;
import dev.holdup.export.Snapshots;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpEndpointTest {
  private static final List<String> GUARDED =
      List.of("/", "/api/report", "/page/history", "/page/main.js");

  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Health health = new Health("1");
  private Supplier<Snapshot> snapshots = Snapshots::full;
  private HttpEndpoint endpoint;
  private int port;

  /** What the printed URL puts before each path: its secret, on a system that needs one. */
  private String prefix = "";

  @TempDir Path folder;

  /** Its profile grows by a second of waiting with each reading. */
  private final Source source =
      new Source() {
        private long micros;

        @Override
        public Snapshot snapshot() {
          return snapshots.get();
        }

        @Override
        public Profile profile(Profile.View view) {
          micros += 1_000_000;
          return new Profile(Map.of(List.of("Shop.main", view.label(), "Shop.lock"), micros));
        }
      };

  @Test
  void aProfileOverAPeriodHoldsNoOtherRequestUp() throws Exception {
    open("");
    assertThat(get("/api/profile")).endsWith("Shop.main;waiters;Shop.lock 1000000\n");
    FutureTask<String> later = new FutureTask<>(() -> get("/api/profile?view=HOLDERS&seconds=2"));
    new Thread(later).start();
    Thread.sleep(300);

    assertThat(get("/metrics")).startsWith("HTTP/1.1 200");
    assertThat(later).isNotDone();
    assertThat(later.get()).endsWith("Shop.main;holders;Shop.lock 1000000\n");
  }

  @Test
  void aBadProfileRequestNamesItsParameter() throws IOException {
    open("");
    for (String query :
        List.of("view=all", "format=html", "seconds=0", "seconds=1.5", "seconds=3601")) {
      assertThat(get("/api/profile?" + query))
          .startsWith("HTTP/1.1 400")
          .contains(query.substring(0, query.indexOf('=')) + " must be");
    }
  }

  private void open(String arguments) throws IOException {
    Options options =
        Options.read("port=0," + arguments, new Properties(), Map.of(), problem -> {});
    endpoint = HttpEndpoint.open(options, source, new Log(lines::add), health);
    port = URI.create(endpoint.url()).getPort();
    prefix = URI.create(endpoint.url()).getPath().replaceFirst("/$", "");
  }

  private String get(String path, String... headers) throws IOException {
    String more = headers.length == 0 ? "" : String.join("\r\n", headers) + "\r\n";
    return Client.exchange(
        port,
        "GET " + prefix + path + " HTTP/1.1\r\nHost: localhost:" + port + "\r\n" + more + "\r\n");
  }

  private static String body(String reply) {
    return reply.split("\r\n\r\n", 2)[1];
  }

  @AfterEach
  void close() {
    endpoint.close();
  }

  @ParameterizedTest
  @CsvSource({
    "/, text/html, <title>",
    "/page/main.js, text/javascript, import",
    "/page/types.js, text/javascript, Opposite lock orders",
    "/page/page.css, text/css, :root",
    "/metrics?x=1, text/plain; version=0.0.4, holdup_waiters{",
    "/api/report, application/json, permit_leak",
    "/page/history, application/json, ["
  })
  void servesItsRoutesUnderThePolicy(String path, String type, String content) throws IOException {
    open("");
    String reply = get(path);
    assertThat(reply)
        .startsWith("HTTP/1.1 200")
        .contains(
            "Content-Type: " + type,
            "Content-Length: " + body(reply).length() + "\r\n",
            "Content-Security-Policy: default-src 'none'; script-src 'self';",
            "nosniff",
            content)
        .doesNotContain("Access-Control-Allow");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/nothing",
        "/page/",
        "/page/absent.js",
        "/page/../Routes.class",
        "/page/../page/main.js",
        "/metrics/../api/report"
      })
  void servesNothingElse(String path) throws IOException {
    open("");
    assertThat(get(path)).startsWith("HTTP/1.1 404");
  }

  @Test
  void negotiatesFormatAndCompression() throws IOException {
    open("");
    String reply =
        get(
            "/metrics",
            "Accept: application/openmetrics-text; version=1.0.0",
            "accept-encoding: br, gzip;q=0.5");
    assertThat(reply)
        .contains("Content-Type: application/openmetrics-text", "Content-Encoding: gzip");
    byte[] text =
        new GZIPInputStream(new ByteArrayInputStream(body(reply).getBytes(ISO_8859_1)))
            .readAllBytes();
    assertThat(new String(text, UTF_8)).endsWith("# EOF\n");
    assertThat(get("/metrics", "Accept-Encoding: gzip;q=0")).doesNotContain("Content-Encoding");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET http://localhost:1/metrics?a=b HTTP/1.1 | example.test | 200 | holdup_waiters
          GET HTTP://[::1] HTTP/1.1                   | localhost    | 200 | <title>
          GET https://localhost?a=/b HTTP/1.1         | localhost    | 200 | <title>
          GET http://example.test/metrics HTTP/1.1    | localhost    | 403 | Host
          GET /%6detrics HTTP/1.2                     | localhost    | 200 | holdup_waiters
          GET /api%2Freport HTTP/1.1                  | localhost    | 404 | serves
          OPTIONS * HTTP/1.1                          | localhost    | 405 | Allow
          CONNECT localhost:1 HTTP/1.1                | localhost    | 405 | Allow
          """)
  void takesEveryFormOfTarget(String line, String host, String status, String content)
      throws IOException {
    open("");
    assertThat(Client.exchange(port, line + "\r\nHost: " + host + "\r\n\r\n"))
        .startsWith("HTTP/1.1 " + status)
        .contains(content);
  }

  @Test
  void repliesSayWhenTheyWereMadeAndWhatTheyDependOn() throws IOException {
    open("");
    assertThat(get("/metrics")).contains("\r\nDate: ", "\r\nVary: Accept, Accept-Encoding\r\n");
    assertThat(Response.date(Instant.parse("2026-09-06T08:00:00.5Z")))
        .isEqualTo("Sun, 06 Sep 2026 08:00:00 GMT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::"})
  void aWildcardAnswersInBothFamilies(String host) throws IOException {
    InetAddress six = InetAddress.getAllByName("::1")[0];
    assumeTrue(NetworkInterface.getByInetAddress(six) != null, "this machine has no IPv6");
    open("host=" + host);
    for (InetAddress address : List.of(six, InetAddress.getAllByName("127.0.0.1")[0])) {
      try (Client client = new Client(address, port)) {
        assertThat(client.send("GET /metrics HTTP/1.0\r\n\r\n").rest()).startsWith("HTTP/1.1 200");
      }
    }
  }

  @Test
  void isReadOnly() throws IOException {
    open("");
    for (String method : List.of("POST", "PUT", "DELETE", "TRACE", "OPTIONS")) {
      assertThat(
              Client.exchange(
                  port,
                  method
                      + " /api/report HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"))
          .startsWith("HTTP/1.1 405")
          .contains("Allow: GET, HEAD");
    }
    assertThat(Client.exchange(port, "HEAD / HTTP/1.0\r\n\r\n"))
        .startsWith("HTTP/1.1 200")
        .endsWith("\r\n\r\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "127.0.0.1:1|200",
        "LOCALHOST|200",
        "[::1]:9477|200",
        "app.localhost|200",
        "example.test|403",
        "localhost.example.test|403",
        "127.0.0.1.example.test:9477|403",
        "example.test, a.localhost|403"
      })
  void onLoopbackTheHostMustBeLocal(String host, String status) throws IOException {
    open("");
    for (String path : List.of("/api/report", "/metrics")) {
      assertThat(Client.exchange(port, "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
          .startsWith("HTTP/1.1 " + status);
    }
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, INET", "127.0.0.1, INET6", "::1, INET6"})
  @EnabledOnOs(OS.LINUX)
  void theJvmsUserIsKnownOnEveryKindOfSocketEvenOnceItHasFinishedSending(
      String host, StandardProtocolFamily family) throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null);
    open("host=" + host);
    try (SocketChannel client = SocketChannel.open(family)) {
      client.connect(new InetSocketAddress(host, port));
      client.write(UTF_8.encode("GET /api/report HTTP/1.0\r\n\r\n"));
      client.shutdownOutput();
      assertThat(new String(Channels.newInputStream(client).readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void theSecretIsNewEachTimeServesEveryPathAndLeavesTheHostRuleInForce() throws IOException {
    open("");
    String earlier = URI.create(endpoint.secretUrl()).getPath();
    endpoint.close();
    open("");
    prefix = URI.create(endpoint.secretUrl()).getPath().replaceFirst("/$", "");

    assertThat(earlier).matches("/[0-9a-f]{32}/").doesNotStartWith(prefix);
    for (String path : GUARDED) {
      assertThat(get(path)).startsWith("HTTP/1.1 200");
    }
    assertThat(get("/metrics")).contains("holdup_waiters{");
    assertThat(Client.exchange(port, "GET " + prefix + "/ HTTP/1.1\r\nHost: example.test\r\n\r\n"))
        .startsWith("HTTP/1.1 403");
  }

  /** This client is the JVM's own user, as a proxy in front of the port may be. */
  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "127.0.0.1"})
  void tokenGuardsAllButMetrics(String host) throws IOException {
    open("host=" + host + ",token-file=" + Files.writeString(folder.resolve("token"), "s3:cret\n"));
    assertThat(endpoint.secretUrl()).endsWith(port + "/");
    assertThat(get("/metrics")).startsWith("HTTP/1.1 200");
    String basic = Base64.getEncoder().encodeToString("anyone:s3:cret".getBytes(UTF_8));
    for (String path : GUARDED) {
      assertThat(get(path)).startsWith("HTTP/1.1 401").contains("WWW-Authenticate: Basic");
      for (String wrong :
          List.of("Bearer s3:cre", "Bearer s3:crets", "Bearer", "Basic !", "s3:cret")) {
        assertThat(get(path, "Authorization: " + wrong)).startsWith("HTTP/1.1 401");
      }
      assertThat(get(path, "Authorization: Bearer s3:cret"))
          .startsWith("HTTP/1.1 200")
          .doesNotContain("s3:cret");
      assertThat(get(path, "Authorization: Basic " + basic)).startsWith("HTTP/1.1 200");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "host=0.0.0.0",
        "host=0.0.0.0,token-file=absent",
        "token-file=absent",
        "token-file="
      })
  void withoutAUsableTokenOnlyMetricsAreOpen(String arguments) throws IOException {
    open(arguments);
    assertThat(get("/metrics")).startsWith("HTTP/1.1 200");
    for (String path : GUARDED) {
      assertThat(get(path, "Authorization: Bearer "))
          .startsWith("HTTP/1.1 403")
          .contains("token-file");
    }
  }

  @Test
  void failureIsCountedAndLoggedOnce() throws IOException {
    snapshots =
        () -> {
          throw new IllegalStateException("broken");
        };
    open("");
    assertThat(get("/metrics")).startsWith("HTTP/1.1 500");
    assertThat(get("/api/report")).startsWith("HTTP/1.1 500");
    assertThat(get("/")).startsWith("HTTP/1.1 200");
    assertThat(lines).singleElement().asString().contains("broken");
    assertThat(health.read().counts().get(Health.Count.ERRORS_EXPORTER)).isGreaterThanOrEqualTo(2);
  }

  @Test
  void takenPortIsNamed() throws IOException {
    open("");
    assertThatIOException()
        .isThrownBy(() -> open("port=" + port))
        .withMessageContainingAll("port=" + port, "port=0 takes a free port");
  }

  @Test
  void closeFreesThePortAndEndsThreadAndConnections() throws IOException {
    open("");
    try (Client idle = new Client(port)) {
      get("/");
      endpoint.close();
      assertThat(idle.rest()).isEmpty();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("holdup-http"));
    open("port=" + port);
    assertThat(get("/")).startsWith("HTTP/1.1 200");
  }
}
