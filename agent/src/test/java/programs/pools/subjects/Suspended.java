package programs.pools.subjects;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.JobKt;
import kotlinx.coroutines.TimeoutCancellationException;

/** The rest of a coroutine, for calling a suspending function from Java. */
final class Suspended implements Continuation<Object> {
  private final Job job = JobKt.Job((Job) null);
  private final CompletableFuture<Object> resumed = new CompletableFuture<>();

  @Override
  public CoroutineContext getContext() {
    return job;
  }

  @Override
  public void resumeWith(Object result) {
    resumed.complete(result);
  }

  /** Takes what the function returned. Cancels it as {@code withTimeout} does, and then is null. */
  Object await(Object returned, long millis) throws Exception {
    try {
      return returned.equals(IntrinsicsKt.getCOROUTINE_SUSPENDED())
          ? resumed.get(millis, TimeUnit.MILLISECONDS)
          : returned;
    } catch (TimeoutException e) {
      job.cancel(new TimeoutCancellationException("too long"));
      return null;
    } catch (InterruptedException e) {
      job.cancel(new CancellationException());
      throw e;
    }
  }
}
