package programs.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A gRPC server and its client, on gRPC's own copy of Netty. */
final class GrpcWorkload implements Workload {
  private static final String BODY = "x".repeat(2_000);

  private static final MethodDescriptor.Marshaller<String> TEXT =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(String text) {
          return new ByteArrayInputStream(text.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream bytes) {
          try {
            return new String(bytes.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private static final MethodDescriptor<String, String> ECHO =
      MethodDescriptor.newBuilder(TEXT, TEXT)
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("echo/echo")
          .build();

  private final AtomicLong answered = new AtomicLong();
  private io.grpc.Server server;
  private ManagedChannel channel;

  @Override
  public void start(Path folder, int port, int secondPort) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    server =
        NettyServerBuilder.forAddress(address)
            .addService(
                ServerServiceDefinition.builder("echo")
                    .addMethod(ECHO, ServerCalls.asyncUnaryCall(GrpcWorkload::echo))
                    .build())
            .build()
            .start();
    channel = NettyChannelBuilder.forAddress(address).usePlaintext().build();
  }

  private static void echo(String request, StreamObserver<String> reply) {
    reply.onNext(request);
    reply.onCompleted();
  }

  @Override
  public void addTo(Load load) {
    load.repeat("caller", 4, Duration.ofMillis(50), this::call);
  }

  private void call() {
    String reply = ClientCalls.blockingUnaryCall(channel, ECHO, CallOptions.DEFAULT, BODY);
    Load.check(reply.equals(BODY), "every body comes back");
    answered.incrementAndGet();
  }

  @Override
  public long settle() {
    return answered.get();
  }

  @Override
  public void stop() throws InterruptedException {
    Load.check(channel.shutdown().awaitTermination(1, TimeUnit.MINUTES), "the channel closes");
    server.shutdown().awaitTermination();
  }
}
