package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.config.Options;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides who may read what. */
final class Access {
  private static final String LOOPBACK_NAME =
      "(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]";

  private final Options options;
  private final boolean loopback;

  /** {@code loopback} is about the bound address: a proxy makes any peer look local. */
  Access(Options options, boolean loopback) {
    this.options = options;
    this.loopback = loopback;
  }

  /** The refusal, or null if the request may go on. */
  @Nullable Reply refusal(Request request) {
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Reply.error("405 Method Not Allowed", "Holdup is read-only: use GET.")
          .with("Allow", "GET, HEAD");
    }
    if (loopback && !isLocal(request.header("host"))) {
      return Reply.error(
          "403 Forbidden",
          "The Host header must be localhost or a loopback address. To serve other names, set the option host.");
    }
    if (request.path().equals(Routes.METRICS) || (loopback && !options.tokenWanted())) {
      return null;
    }
    String token = options.token().orElse(null);
    if (token == null) {
      return Reply.error(
          "403 Forbidden",
          "Only /metrics is open. For the page and the report, set the option token-file to a readable file with a secret.");
    }
    // The time taken depends on the length of the first argument alone.
    if (MessageDigest.isEqual(offered(request).getBytes(UTF_8), token.getBytes(UTF_8))) {
      return null;
    }
    // To the page's own script a browser must not answer with its dialog: the page asks for itself.
    String scheme = request.header("x-requested-with").isEmpty() ? "Basic" : "Bearer";
    return Reply.error(
            "401 Unauthorized",
            "Give the token as the password, with any user name, or as \"Authorization: Bearer TOKEN\".")
        .with(
            "WWW-Authenticate",
            scheme + " realm=\"Holdup: any user name, and the token as the password\"");
  }

  /**
   * A web site can point its own name at 127.0.0.1, but its scripts then send that name. The port
   * is not compared, since tunnels change it. Only a client that is no browser sends no Host at
   * all.
   */
  private boolean isLocal(String host) {
    String name = host.replaceFirst(":\\d*$", "").toLowerCase(Locale.ROOT);
    return host.isEmpty()
        || name.equalsIgnoreCase(options.host())
        || (!name.contains(",") && name.matches(LOOPBACK_NAME));
  }

  private static String offered(Request request) {
    String[] words = request.header("authorization").split(" +", 2);
    if (words.length == 2 && words[0].equalsIgnoreCase("Bearer")) {
      return words[1];
    }
    if (words.length < 2 || !words[0].equalsIgnoreCase("Basic")) {
      return "";
    }
    try {
      String pair = new String(Base64.getDecoder().decode(words[1]), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }
}
