package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Guards a loopback port that has no token. It admits the JVM's user and root, who could take a
 * thread dump anyway, and whoever has the random secret that those two can read with {@code list}.
 *
 * <p>The secret is the first part of the path, so the page's relative addresses all carry it. A
 * cookie would not do: a browser sends that to every port of the host, other users' too.
 */
final class LocalAccess {
  private static final int SECRET_BYTES = 16;
  private static final String SECRET_AND_PATH = "/[0-9a-f]{" + 2 * SECRET_BYTES + "}/.*";
  private static final String ADVICE =
      " Run \"java -jar holdup-agent.jar list\" as the JVM's user or as root, and use the URL that it"
          + " prints, whose secret changes with each start. Or set the option token-file.";

  private final SocketOwners owners;
  private final String secret = HexFormat.of().formatHex(randomBytes());

  LocalAccess(SocketOwners owners) throws IOException {
    this.owners = owners;
  }

  /**
   * {@link SecureRandom} sets up the security providers, whose settings an application may still
   * mean to change in {@code main}. So it serves only where there is no device to read.
   */
  private static byte[] randomBytes() throws IOException {
    File device = new File("/dev/urandom");
    if (!device.isAbsolute() || !device.exists()) {
      return new SecureRandom().generateSeed(SECRET_BYTES);
    }
    try (InputStream in = new FileInputStream(device)) {
      return in.readNBytes(SECRET_BYTES);
    }
  }

  /** The path of the page for any client, without its first slash. */
  String secretPath() {
    return secret + '/';
  }

  /** Whether the JVM's user or root may need the secret too. */
  boolean needsSecret() {
    return !owners.knowsEveryUser();
  }

  /**
   * Removes the secret from the path, even a wrong one, so that the owner's open page still works
   * after a restart has changed the secret, or has put a token in its place.
   */
  static RequestHead withoutSecret(RequestHead request) {
    return request.path().matches(SECRET_AND_PATH)
        ? request.withPath(request.path().substring(2 * SECRET_BYTES + 1))
        : request;
  }

  /** The refusal, or null if the request may go on. */
  @Nullable Response refusal(RequestHead request) {
    String offered = request.path().split("/", 3)[1];
    try {
      if (MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8))
          || owners.isTrusted(request.client(), request.server(), System.nanoTime())) {
        return null;
      }
    } catch (IOException e) {
      return Response.error(
          "503 Service Unavailable",
          "Holdup cannot tell who connected: " + e.getMessage() + '.' + ADVICE);
    }
    return Response.error(
        "403 Forbidden",
        "Stacks and thread names are only for the JVM's user and root, and this connection is not known to be theirs."
            + ADVICE);
  }
}
