package sample.shop;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.stereotype.Service;

/** Builds a gallery on its workers, and has the same workers make the thumbnail. */
@Service
final class Galleries implements AutoCloseable {
  private final ExecutorService resizers = Executors.newFixedThreadPool(4);
  private final Gateway gateway;

  Galleries(Gateway gateway) {
    this.gateway = gateway;
  }

  String show() throws InterruptedException, ExecutionException {
    Future<String> gallery = resizers.submit(this::build);
    try {
      return gallery.get();
    } finally {
      gallery.cancel(true);
    }
  }

  private String build() throws InterruptedException, ExecutionException {
    String photo = gateway.call("/photos");
    return resizers.submit(photo::strip).get(); // BUG: every worker may be here at once
  }

  @Override
  public void close() {
    resizers.shutdownNow();
  }
}
