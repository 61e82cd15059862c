package programs.loops;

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
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import programs.Stage;

/**
 * A Vert.x server and a gRPC server that answer on their event loops. They start and are loaded
 * while other threads take the processors, rest, and then get a request that blocks.
 */
public final class Servers {
  private static final String HOST = "127.0.0.1";
  private static final String BLOCK = "block";
  private static final long LOAD_NANOS = 2_500_000_000L;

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

  private static volatile boolean starving = true;

  private Servers() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
      Stage.start("hog-" + i, Servers::hog);
    }
    Vertx vertx = Vertx.vertx();
    int port =
        vertx
            .createHttpServer()
            .requestHandler(
                request ->
                    request
                        .body()
                        .onSuccess(body -> request.response().end(answer(body.toString()))))
            .listen(0, HOST)
            .await()
            .actualPort();
    HttpClient http = vertx.createHttpClient();
    int grpcPort =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .directExecutor()
            .addService(
                ServerServiceDefinition.builder("echo")
                    .addMethod(ECHO, ServerCalls.asyncUnaryCall(Servers::echo))
                    .build())
            .build()
            .start()
            .getPort();
    ManagedChannel grpc =
        NettyChannelBuilder.forAddress(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), grpcPort))
            .usePlaintext()
            .build();

    Stage.together(
        4,
        () -> {
          long start = System.nanoTime();
          for (int calls = 0; calls < 20 || System.nanoTime() - start < LOAD_NANOS; calls++) {
            Stage.check(post(http, port, "a").await().toString().equals("a"), "Vert.x answers");
            Stage.check(call(grpc, "b").equals("b"), "gRPC answers");
          }
        });
    starving = false;
    Stage.sleep(1500);
    Stage.reach("rested");

    post(http, port, BLOCK);
    Stage.start("caller", () -> call(grpc, BLOCK));
    Stage.reach("blocked");
  }

  private static void hog() {
    while (starving) {
      Thread.onSpinWait();
    }
  }

  private static Future<Buffer> post(HttpClient http, int port, String body) {
    return http.request(HttpMethod.POST, port, HOST, "/")
        .compose(request -> request.send(body).compose(HttpClientResponse::body));
  }

  private static String call(ManagedChannel grpc, String request) {
    return ClientCalls.blockingUnaryCall(grpc, ECHO, CallOptions.DEFAULT, request);
  }

  private static void echo(String request, StreamObserver<String> reply) {
    reply.onNext(answer(request));
    reply.onCompleted();
  }

  private static String answer(String request) {
    if (request.equals(BLOCK)) {
      new CompletableFuture<String>().join();
    }
    return request;
  }
}
