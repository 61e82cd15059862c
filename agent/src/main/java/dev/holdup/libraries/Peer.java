package dev.holdup.libraries;

/** What a thread waits for when it waits inside a client library. The first that fits counts. */
public enum Peer {
  DATABASE("the database"),
  REDIS("Redis"),
  KAFKA("Kafka"),
  GRPC("a gRPC reply"),
  HTTP("an HTTP reply");

  /** The text that follows "waiting for" in a message. */
  public final String words;

  Peer(String words) {
    this.words = words;
  }
}
