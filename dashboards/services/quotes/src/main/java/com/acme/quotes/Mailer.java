package com.acme.quotes;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The mail client blocks, so it has threads of its own. */
@Service
public class Mailer {
  private final ThreadPoolTaskExecutor mailExecutor;
  private final String url;

  Mailer(ThreadPoolTaskExecutor mailExecutor, @Value("${upstream}") String url) {
    this.mailExecutor = mailExecutor;
    this.url = url;
  }

  public Mono<Integer> confirm(long item) {
    return Mono.fromCallable(() -> send(item)).subscribeOn(Schedulers.fromExecutor(mailExecutor));
  }

  int send(long item) throws IOException {
    try (InputStream reply = URI.create(url + "/mail/" + item).toURL().openStream()) {
      return reply.readAllBytes().length;
    }
  }
}
