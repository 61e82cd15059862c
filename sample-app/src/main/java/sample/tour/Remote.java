package sample.tour;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import sample.scene.Scene;
import sample.scene.SceneResult;
import tools.jackson.databind.json.JsonMapper;

/** A running sample and its agent, as anyone can reach them over HTTP. */
public record Remote(int shopPort, int agentPort) {
  /** The parts of the agent's report that the tour shows. */
  public record Report(List<Stall> stalls, List<Finding> findings, List<Incident> incidents) {}

  private static final JsonMapper JSON = JsonMapper.shared();
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  /** Returns if the shop answers. */
  public void ping() throws IOException, InterruptedException {
    send("GET", shopPort, "/scenes");
  }

  public void play(Scene scene, Duration atMost) throws IOException, InterruptedException {
    play(scene, atMost, Duration.ofMillis(100));
  }

  /** Starts a scene whose leaking requests, if it has any, come at this pace. */
  public void play(Scene scene, Duration atMost, Duration pace)
      throws IOException, InterruptedException {
    String query = "?seconds=" + atMost.toSeconds() + "&pace=" + pace.toMillis();
    send("POST", shopPort, "/scenes/" + scene.id() + query);
  }

  public SceneResult soFar() throws IOException, InterruptedException {
    return JSON.readValue(send("GET", shopPort, "/scenes/current"), SceneResult.class);
  }

  /** Ends the scene, and returns once it has reset itself. */
  public SceneResult stop() throws IOException, InterruptedException {
    return JSON.readValue(send("DELETE", shopPort, "/scenes/current"), SceneResult.class);
  }

  public Metrics metrics() throws IOException, InterruptedException {
    return new Metrics(send("GET", agentPort, "/metrics"));
  }

  /** Every finding in the agent's report, active or not. */
  public List<Finding> findings() throws IOException, InterruptedException {
    return report().findings();
  }

  public Report report() throws IOException, InterruptedException {
    return JSON.readValue(send("GET", agentPort, "/api/report"), Report.class);
  }

  static String url(int port) {
    return "http://127.0.0.1:" + port;
  }

  private static String send(String method, int port, String path)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url(port) + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Duration.ofSeconds(60))
            .build();
    HttpResponse<String> reply;
    try {
      reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new IOException(request + " got no answer: " + e, e);
    }
    if (reply.statusCode() >= 300) {
      throw new IOException(request + " got " + reply.statusCode() + ": " + reply.body());
    }
    return reply.body();
  }
}
