package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.export.report.JsonText;
import dev.holdup.export.report.RecordJson;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The live page as one file that asks nothing of any server. Its scripts and styles become {@code
 * data:} addresses, and the answers that it would have fetched go into it.
 */
public final class SavedPage {
  private static final String POLICY =
      "default-src 'none'; script-src data:; style-src data:; img-src data:; base-uri 'none'";
  private static final Pattern LINKED = Pattern.compile("(?<=\")page/[a-z]+\\.[a-z]+(?=\")");
  private static final Pattern IMPORTED = Pattern.compile("(?<=from ')\\./([a-z]+\\.js)(?=')");

  private SavedPage() {}

  /** Takes the answers by their addresses, such as {@code api/report}. */
  public static String of(Map<String, String> answers) throws IOException {
    Map<String, String> modules = new TreeMap<>();
    StringBuilder page = new StringBuilder();
    Matcher link = LINKED.matcher(text("page/index.html"));
    while (link.find()) {
      link.appendReplacement(page, address(link.group(), modules));
    }
    link.appendTail(page);
    String imports = "{\"imports\":" + json(modules) + '}';
    String head =
        """
        <meta http-equiv="Content-Security-Policy" content="%s">
        <script type="importmap">%s</script>
        <script type="application/json" id="saved">%s</script>
        """
            .formatted(
                POLICY.replace("script-src", "script-src " + hash(imports)),
                imports,
                json(answers));
    return page.insert(page.indexOf("<title>"), head).toString();
  }

  /** Also collects the modules that a script imports, under the names that it then uses. */
  private static String address(String path, Map<String, String> modules) throws IOException {
    String text = text(path);
    for (Matcher imported = IMPORTED.matcher(text); imported.find(); ) {
      String name = imported.group(1);
      if (modules.putIfAbsent(name, "") == null) {
        modules.put(name, address("page/" + name, modules));
      }
    }
    return "data:"
        + asset(path).type().replace(" ", "")
        + ";base64,"
        + Base64.getEncoder()
            .encodeToString(IMPORTED.matcher(text).replaceAll("$1").getBytes(UTF_8));
  }

  private static Asset asset(String path) throws IOException {
    return Objects.requireNonNull(Asset.at(path), path);
  }

  private static String text(String path) throws IOException {
    return new String(asset(path).content(), UTF_8);
  }

  /** With no angle bracket, so that no name can end the element that it stands in. */
  private static String json(Map<String, String> texts) {
    return JsonText.of(
        json -> {
          json.setHtmlSafe(true);
          RecordJson.write(json, texts);
        });
  }

  private static String hash(String script) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + '\'';
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
