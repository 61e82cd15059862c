package sample.shop;

import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Service;

/** Makes a blocking call in a task with no executor, which therefore runs on the common pool. */
@Service
final class Suggestions {
  private final Gateway gateway;

  Suggestions(Gateway gateway) {
    this.gateway = gateway;
  }

  String forVisitor() {
    return CompletableFuture.supplyAsync(() -> gateway.call("/suggestions")).join();
  }
}
