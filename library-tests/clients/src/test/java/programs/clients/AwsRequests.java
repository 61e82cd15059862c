package programs.clients;

import static programs.Stage.reach;

import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import programs.Stage;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpResponseHandler;
import software.amazon.awssdk.http.async.SdkHttpContentPublisher;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;

/** Uses the AWS SDK's HTTP client as {@link Channels} uses its pool. */
public final class AwsRequests {
  private final Upstream upstream = new Upstream();
  private final SdkAsyncHttpClient http =
      NettyNioAsyncHttpClient.builder()

          // The SDK returns a channel after it has answered. With several loops, one that lags
          // makes a later call wait.
          .eventLoopGroupBuilder(SdkEventLoopGroup.builder().numberOfThreads(1))
          .maxConcurrency(2)
          .maxPendingConnectionAcquires(Askers.QUEUE)
          .connectionAcquisitionTimeout(Duration.ofSeconds(3))
          .readTimeout(Duration.ofMinutes(5))
          .build();

  private AwsRequests() throws Exception {}

  public static void main(String[] args) throws Exception {
    new AwsRequests().run();
  }

  private void run() throws InterruptedException {
    // A first connection takes long enough to time out. Under another name it is another pool's.
    try (SdkAsyncHttpClient patient =
        NettyNioAsyncHttpClient.builder()
            .connectionAcquisitionTimeout(Duration.ofMinutes(1))
            .build()) {
      patient.execute(request(upstream.url("/").replace("127.0.0.1", "localhost"), true)).join();
    }
    for (int i = 0; i < 20; i++) {
      send("/", true).join();
    }
    reach("loaded", 2);
    hold();
    reach("drained");
    forget();
    reach("leaked");
  }

  private void hold() throws InterruptedException {
    List<CompletableFuture<Void>> calls = List.of(send("/held", true), send("/held", true));
    upstream.held.acquire(calls.size());
    Askers.crowd(() -> send("/", true).join(), calls.size());
    upstream.gate.complete(true);
    calls.forEach(CompletableFuture::join);
  }

  private void forget() {
    Stage.check(!send("/small", false).isCompletedExceptionally(), "the request is sent");
  }

  private CompletableFuture<Void> send(String path, boolean read) {
    return http.execute(request(upstream.url(path), read));
  }

  private static AsyncExecuteRequest request(String url, boolean read) {
    return AsyncExecuteRequest.builder()
        .request(
            SdkHttpFullRequest.builder().method(SdkHttpMethod.GET).uri(URI.create(url)).build())
        .requestContentPublisher(new NoBody())
        .responseHandler(new Reader(read))
        .build();
  }

  private static final class NoBody implements SdkHttpContentPublisher, Subscription {
    @Override
    public Optional<Long> contentLength() {
      return Optional.of(0L);
    }

    @Override
    public void subscribe(Subscriber<? super ByteBuffer> subscriber) {
      subscriber.onSubscribe(this);
      subscriber.onComplete();
    }

    @Override
    public void request(long count) {}

    @Override
    public void cancel() {}
  }

  private record Reader(boolean reads)
      implements SdkAsyncHttpResponseHandler, Subscriber<ByteBuffer> {
    @Override
    public void onHeaders(SdkHttpResponse headers) {}

    @Override
    public void onStream(Publisher<ByteBuffer> body) {
      if (reads) {
        body.subscribe(this);
      }
    }

    @Override
    public void onSubscribe(Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(ByteBuffer part) {}

    @Override
    public void onError(Throwable thrown) {}

    @Override
    public void onComplete() {}
  }
}
