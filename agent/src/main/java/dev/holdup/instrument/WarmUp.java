package dev.holdup.instrument;

import dev.holdup.base.config.Scope;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.UserText;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.instrument.edit.ProbeHooks;
import dev.holdup.instrument.sites.BorrowCalls;
import dev.holdup.instrument.sites.CallerNames;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Proxies;
import dev.holdup.state.site.Sites;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;

/**
 * Loads and initializes what the transformer can need, before it is added. Later that would happen
 * under an application's class loader locks, or with its stack nearly full, and the JVM remembers a
 * class that failed to load or initialize for good.
 */
final class WarmUp {
  /** Classes that rewriting {@link Sample} does not load: for rare bytecode, errors, contention. */
  private static final String[] RARE = {
    ParsedClass.Named.class.getName(),
    ProbeHooks.class.getName(),
    // Not for the transformer, but for a hook that names a pool.
    CallerNames.class.getName(),
    UnsupportedShape.class.getName(),
    Application.class.getName(),
    KnownLibraries.class.getName(),
    Proxies.class.getName(),
    UserText.class.getName(),
    "java.io.FileNotFoundException",
    "java.net.URI",
    "java.net.URISyntaxException",
    "java.util.concurrent.ConcurrentHashMap$CounterCell",
    "java.util.concurrent.ConcurrentHashMap$ForwardingNode",
    "java.util.concurrent.ConcurrentHashMap$TreeBin",
    "java.util.concurrent.ConcurrentHashMap$TreeNode",
    "java.util.concurrent.ThreadLocalRandom",
    "org.objectweb.asm.ClassTooLargeException",
    "org.objectweb.asm.ConstantDynamic",
    "org.objectweb.asm.CurrentFrame",
    "org.objectweb.asm.Edge",
    "org.objectweb.asm.TypePath",
    "org.objectweb.asm.TypeReference",
    "org.objectweb.asm.tree.AnnotationNode",
    "org.objectweb.asm.tree.IincInsnNode",
    "org.objectweb.asm.tree.LocalVariableAnnotationNode",
    "org.objectweb.asm.tree.LocalVariableNode",
    "org.objectweb.asm.tree.LookupSwitchInsnNode",
    "org.objectweb.asm.tree.MultiANewArrayInsnNode",
    "org.objectweb.asm.tree.ParameterNode",
    "org.objectweb.asm.tree.RecordComponentNode",
    "org.objectweb.asm.tree.TableSwitchInsnNode",
    "org.objectweb.asm.tree.TypeAnnotationNode"
  };

  private static final int SAMPLE_SITES = 64;

  private WarmUp() {}

  static void run() {
    ClassLoader loader = WarmUp.class.getClassLoader();
    for (String name : RARE) {
      try {
        Class.forName(name, true, loader);
      } catch (ClassNotFoundException e) {
        // The nested classes of ConcurrentHashMap differ between JDKs.
      }
    }
    byte[] sample = new ClassFiles(null).of(Sample.class);
    if (sample == null) {
      throw new IllegalStateException("the agent cannot read its own classes");
    }
    Health health = new Health("");
    LockCalls calls =
        new LockCalls(true, true, true, true, LockCalls.SEMAPHORE, BorrowCalls.of(List.of()));
    Sites sites = new Sites(1, SAMPLE_SITES);
    ClassRewriter rewriter = new ClassRewriter(calls, new Detail(true, Set.of()), sites, health);
    new ApplicationTransformer(Scope.ALL, rewriter, sites, health)
        .transform(ClassLoader.getSystemClassLoader(), null, null, null, sample);
  }

  /** One of each kind of site. It is rewritten but never run. */
  @SuppressWarnings({
    "UnusedMethod",
    "SynchronizeOnNonFinalField",
    "WaitNotInLoop",
    "LockNotBeforeTry"
  })
  abstract static class Sample extends Writer {
    final Semaphore permits = new Semaphore(1);

    synchronized Runnable sample(Lock other) throws InterruptedException {
      other.lockInterruptibly();
      other.unlock();
      permits.acquire();
      permits.release();
      synchronized (lock) {
        lock.wait(1);
        Semaphore either = permits.tryAcquire(1) ? permits : new Semaphore(0);
        return either::release;
      }
    }
  }
}
