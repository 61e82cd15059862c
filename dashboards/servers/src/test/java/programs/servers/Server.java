package programs.servers;

import java.util.Locale;

/** The servers that can be run. */
public enum Server {
  TOMCAT_NIO,
  TOMCAT_NIO2,
  REACTOR_NETTY,
  VERTX,
  GRPC,
  KAFKA,
  ARTEMIS,
  LUCENE;

  /** The server that {@link #toString} gives this name, such as {@code tomcat-nio2}. */
  public static Server named(String name) {
    return valueOf(name.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  Workload workload() {
    return switch (this) {
      case TOMCAT_NIO -> new TomcatWorkload("org.apache.coyote.http11.Http11NioProtocol");
      case TOMCAT_NIO2 -> new TomcatWorkload("org.apache.coyote.http11.Http11Nio2Protocol");
      case REACTOR_NETTY -> new ReactorNettyWorkload();
      case VERTX -> new VertxWorkload();
      case GRPC -> new GrpcWorkload();
      case KAFKA -> new KafkaWorkload();
      case ARTEMIS -> new ArtemisWorkload();
      case LUCENE -> new LuceneWorkload();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
