package com.acme.quotes;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClient.ResponseSpec;
import reactor.core.publisher.Mono;

@RestController
class Api {
  private final Quotes quotes;
  private final Mailer mailer;
  private final WebClient search;

  Api(Quotes quotes, Mailer mailer, WebClient search) {
    this.quotes = quotes;
    this.mailer = mailer;
    this.search = search;
  }

  @GetMapping("/stock/{item}")
  Mono<Long> stock(@PathVariable long item) {
    return quotes.available(item);
  }

  @GetMapping("/reserve/{item}")
  Mono<Void> reserve(@PathVariable long item) {
    return quotes.reserve(item);
  }

  @GetMapping("/check-out/{item}")
  Mono<String> checkOut(@PathVariable long item) {
    return quotes.checkOut(item);
  }

  @GetMapping("/reviews/{item}")
  Mono<String> reviews(@PathVariable long item) {
    return search.get().uri("/reviews/{item}", item).retrieve().bodyToMono(String.class);
  }

  /** It never reads the body, so the reply keeps its connection. */
  @GetMapping("/brochure/{item}")
  Mono<Long> brochureSize(@PathVariable long item) {
    ResponseSpec reply = search.get().uri("/brochure/{item}", item).retrieve();
    return reply.toEntityFlux(byte[].class).map(entity -> entity.getHeaders().getContentLength());
  }

  /** It calls the mail client on the event loop. */
  @GetMapping("/remind/{item}")
  Mono<Integer> remind(@PathVariable long item) {
    return Mono.fromCallable(() -> mailer.send(item));
  }

  @GetMapping("/confirm/{item}")
  Mono<Integer> confirm(@PathVariable long item) {
    return mailer.confirm(item);
  }

  @GetMapping("/export/{format}")
  Mono<String> export(@PathVariable String format) {
    return quotes.export(format);
  }

  @ExceptionHandler
  @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
  String failed(Exception cause) {
    return cause.toString();
  }
}
