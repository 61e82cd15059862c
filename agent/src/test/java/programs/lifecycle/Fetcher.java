package programs.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;

/** Prints a line for each URL: the reply's status, and the text of a refusal. */
public final class Fetcher {
  private Fetcher() {}

  public static void main(String[] urls) throws Exception {
    for (String url : urls) {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
      int status = connection.getResponseCode();
      InputStream refusal = connection.getErrorStream();
      String text = refusal == null ? "" : " " + new String(refusal.readAllBytes(), UTF_8).strip();
      System.out.println(status + text);
    }
  }
}
