package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.config.Options;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may read what.
 *
 * <p>Who owns the client's socket counts only on a loopback port with no token. A port with a token
 * or on another address is meant to be reached from elsewhere, often through a proxy or a
 * container's port forwarder. Those may run as the JVM's user or as root, and would lend that to
 * every client on the network.
 */
final class Access {
  private static final String LOOPBACK_NAME =
      "(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)]";

  private final Options options;
  private final boolean loopback;

  /** Null where only the token admits a client. */
  private final @Nullable LocalAccess local;

  Access(Options options, InetSocketAddress bound) throws IOException {
    this.options = options;
    loopback = bound.getAddress().isLoopbackAddress();
    local = loopback && !options.tokenWanted() ? new LocalAccess(new SocketOwners(bound)) : null;
  }

  /** The secret path that admits any client, without its first slash. Empty if there is none. */
  String secretPath() {
    return local == null ? "" : local.secretPath();
  }

  /** Whether the JVM's user or root may need the {@link #secretPath} too. */
  boolean needsSecret() {
    return local != null && local.needsSecret();
  }

  /** Refuses the request, or passes it on to the routes. */
  Answer answer(RequestHead request, Function<RequestHead, Answer> routes) {
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.error("405 Method Not Allowed", "Holdup is read-only: use GET.")
          .with("Allow", "GET, HEAD");
    }
    if (loopback && !isLocal(request.header("host"))) {
      return Response.error(
          "403 Forbidden",
          "The Host header must be localhost or a loopback address. To serve other names, set the option host.");
    }
    RequestHead routed = LocalAccess.withoutSecret(request);
    // The page's files hold nothing of this JVM, and a look-up for each would slow its loading.
    if (routed.path().equals(Routes.METRICS) || (local != null && Asset.isPath(routed.path()))) {
      return routes.apply(routed);
    }
    Response refusal = local == null ? tokenRefusal(request) : local.refusal(request);
    return refusal == null ? routes.apply(routed) : refusal;
  }

  /** The refusal, or null if the request has the token. */
  private @Nullable Response tokenRefusal(RequestHead request) {
    String token = options.token().orElse(null);
    if (token == null) {
      return Response.error(
          "403 Forbidden",
          "Only /metrics is open. For the page and the report, set the option token-file to a readable file with a secret.");
    }
    // The time taken depends on the length of the first argument alone.
    if (MessageDigest.isEqual(offered(request).getBytes(UTF_8), token.getBytes(UTF_8))) {
      return null;
    }
    // To the page's own script a browser must not answer with its dialog: the page asks for itself.
    String scheme = request.header("x-requested-with").isEmpty() ? "Basic" : "Bearer";
    return Response.error(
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

  private static String offered(RequestHead request) {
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
