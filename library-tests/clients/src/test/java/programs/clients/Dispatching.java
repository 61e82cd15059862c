package programs.clients;

import static programs.Stage.reach;

import java.io.IOException;
import java.net.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import programs.Stage;

/** Fills OkHttp's dispatcher with slow calls, and then with calls that wait for queued ones. */
public final class Dispatching {
  private static final OkHttpClient http =
      new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).readTimeout(0, TimeUnit.SECONDS).build();

  private Dispatching() {}

  public static void main(String[] args) throws Exception {
    Upstream upstream = new Upstream();
    Dispatcher dispatcher = http.dispatcher();
    if (args.length == 0) {
      for (int i = 0; i < 20; i++) {
        fetch(upstream.url("/")).join();
        http.newCall(request(upstream.url("/"))).execute().body().close();
        awaitIdle(dispatcher);
      }
      reach("loaded", dispatcher.getMaxRequestsPerHost());

      List<CompletableFuture<Integer>> calls = new ArrayList<>();
      for (int i = 0; i < 9; i++) {
        calls.add(fetch(upstream.url("/held")));
      }
      reach("full", dispatcher.runningCallsCount() + " " + dispatcher.queuedCallsCount());
      upstream.gate.complete(true);
      calls.forEach(CompletableFuture::join);
      awaitIdle(dispatcher);
      reach("drained");
    }

    // The total is the limit here, and one call waits by a future and the other by a latch.
    dispatcher.setMaxRequests(2);
    CountDownLatch both = new CountDownLatch(2);
    for (Stage.Work inner :
        List.<Stage.Work>of(
            () -> fetch(upstream.url("/")).join(), () -> awaitLatch(upstream.url("/")))) {
      enqueue(
          upstream.url("/"),
          Stage.task(
              () -> {
                both.countDown();
                both.await();
                inner.run();
              }));
    }
    while (dispatcher.queuedCallsCount() < 2) {
      Stage.sleep(10);
    }
    reach("stuck");
  }

  private static void awaitIdle(Dispatcher dispatcher) {
    while (dispatcher.runningCallsCount() > 0) {
      Stage.sleep(1);
    }
  }

  private static Request request(String url) {
    return new Request.Builder().url(url).build();
  }

  private static CompletableFuture<Integer> fetch(String url) {
    CompletableFuture<Integer> done = new CompletableFuture<>();
    http.newCall(request(url)).enqueue(new Then(() -> done.complete(1)));
    return done;
  }

  private static void awaitLatch(String url) throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    enqueue(url, done::countDown);
    done.await();
  }

  private static void enqueue(String url, Runnable then) {
    http.newCall(request(url)).enqueue(new Then(then));
  }

  private static final class Then implements Callback {
    private final Runnable action;

    Then(Runnable action) {
      this.action = action;
    }

    @Override
    public void onResponse(Call call, Response response) {
      response.body().close();
      action.run();
    }

    @Override
    public void onFailure(Call call, IOException e) {
      Stage.check(false, e.toString());
    }
  }
}
