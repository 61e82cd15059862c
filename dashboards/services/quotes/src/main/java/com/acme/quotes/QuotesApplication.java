package com.acme.quotes;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

@SpringBootApplication
public class QuotesApplication {
  public static void main(String[] args) {
    SpringApplication.run(QuotesApplication.class, args);
  }

  @Bean
  WebClient payments(WebClient.Builder builder, @Value("${upstream}") String url) {
    return client(builder, url, ConnectionProvider.create("payments", 20));
  }

  @Bean
  WebClient search(WebClient.Builder builder, @Value("${upstream}") String url) {
    return client(builder, url, ConnectionProvider.create("search", 100));
  }

  private static WebClient client(WebClient.Builder builder, String url, ConnectionProvider pool) {
    return builder
        .baseUrl(url)
        .clientConnector(new ReactorClientHttpConnector(HttpClient.create(pool)))
        .build();
  }

  @Bean
  ThreadPoolTaskExecutor mailExecutor() {
    ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
    executor.setCorePoolSize(2);
    return executor;
  }
}
