package programs.clients;

import static programs.Stage.reach;

import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import programs.Stage;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/** Opens two objects of an S3 stub. Another thread reads one slowly, and nobody reads the other. */
public final class Downloads {
  private final S3AsyncClient s3;

  private Downloads(Upstream upstream) {
    s3 =
        S3AsyncClient.builder()
            .endpointOverride(URI.create(upstream.url("")))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
            .httpClientBuilder(NettyNioAsyncHttpClient.builder().readTimeout(Duration.ofMinutes(5)))
            .build();
  }

  public static void main(String[] args) throws Exception {
    Downloads downloads = new Downloads(new Upstream());
    downloads.readSlowly();
    Stage.sleep(1500);
    downloads.forget();
    reach("leaked");
  }

  private void readSlowly() {
    InputStream body =
        s3.getObject(
                get -> get.bucket("files").key("large"),
                AsyncResponseTransformer.toBlockingInputStream())
            .join();
    Stage.start(
        "reader",
        () -> {
          try (body) {
            while (body.readNBytes(50_000).length > 0) {
              Stage.sleep(100);
            }
          }
        });
  }

  private void forget() {
    s3.getObject(
            get -> get.bucket("files").key("large"),
            AsyncResponseTransformer.toBlockingInputStream())
        .join();
  }
}
