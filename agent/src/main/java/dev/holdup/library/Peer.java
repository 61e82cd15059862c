package dev.holdup.library;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a thread waits for when it waits inside a client library. */
public enum Peer {
  DATABASE(
      "the database",
      "org.postgresql.",
      "com.mysql.",
      "org.mariadb.",
      "oracle.jdbc.",
      "oracle.net.",
      "com.microsoft.sqlserver.",
      "com.ibm.db2.",
      "org.h2.",
      "org.hsqldb.",
      "org.sqlite.",
      "com.mongodb.",
      "com.datastax.",
      "io.r2dbc.",
      // These are around any driver.
      "com.zaxxer.hikari.pool.Proxy",
      "com.zaxxer.hikari.pool.HikariProxy",
      "org.apache.commons.dbcp2.Delegating"),
  REDIS("Redis", "redis.clients.", "io.lettuce.", "org.redisson."),
  KAFKA("Kafka", "org.apache.kafka.clients."),
  GRPC("a gRPC reply", "io.grpc.stub."),
  HTTP(
      "an HTTP reply",
      "jdk.internal.net.http.",
      "sun.net.www.protocol.http",
      "org.apache.http.",
      "org.apache.hc.",
      "okhttp3.",
      "feign.",
      "retrofit2.",
      "org.eclipse.jetty.client.",
      "reactor.netty.http.client.",
      "org.springframework.http.client.",
      "org.springframework.web.client.",
      "org.springframework.web.reactive.function.client.",
      "org.springframework.web.service.invoker.");

  private static final List<Peer> ALL = List.of(values());

  /** As it follows "waiting for". */
  public final String words;

  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<String> clients;

  Peer(String words, String... clients) {
    this.words = words;
    this.clients = List.of(clients);
  }

  /** Null unless the class is a part of a client. */
  public static @Nullable Peer of(String className) {
    for (Peer peer : ALL) {
      if (KnownLibraries.startsWithAny(className, peer.clients)) {
        return peer;
      }
    }
    return null;
  }
}
