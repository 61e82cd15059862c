package com.acme.orders;

import io.github.resilience4j.bulkhead.annotation.Bulkhead;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;

@Service
public class Gateway {
  private final RestClient rest;
  private final WebClient web;

  Gateway(RestClient.Builder rest, WebClient.Builder web, @Value("${upstream}") String url) {
    this.rest = rest.baseUrl(url).build();
    this.web = web.baseUrl(url).build();
  }

  public void charge(long item) {
    rest.get().uri("/charge/{item}", item).retrieve().toBodilessEntity();
  }

  public void refund(long item) {
    web.get().uri("/refund/{item}", item).retrieve().bodyToMono(String.class).block();
  }

  @Bulkhead(name = "reviews")
  public @Nullable String reviews(long item) {
    return rest.get().uri("/reviews/{item}", item).retrieve().body(String.class);
  }

  @ConcurrencyLimit(50)
  public void mail(long item) {
    rest.get().uri("/mail/{item}", item).retrieve().toBodilessEntity();
  }
}
