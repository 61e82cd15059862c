package sample;

import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;
import sample.shop.Gateway;
import sample.upstream.Upstream;

/** The shop, its upstream and its scenes, in one JVM. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class SampleApplication {
  public static void main(String[] arguments) {
    // The JDK's HTTP client and server are set up for a handful of connections; scenes use
    // hundreds.
    System.setProperty("http.maxConnections", "400");
    System.setProperty("sun.net.httpserver.maxIdleConnections", "400");
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // As on four cores, whatever this machine has. With fewer than three, CompletableFuture would
    // start a thread for each task before Java 25, and with many the scene would not fill the pool.
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "3");
    SpringApplication.run(SampleApplication.class, arguments);
  }

  @Bean
  Upstream upstream() throws IOException {
    return new Upstream();
  }

  @Bean
  Gateway gateway(Upstream upstream, ObservationRegistry observations) {
    return new Gateway(upstream.url(), observations);
  }
}
