package dev.holdup.instrument;

import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.instrument.sites.ClassScan;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.IdentityHashMap;
import org.objectweb.asm.ClassReader;

/**
 * Tells from a loaded class's file whether to retransform it. Retransforming a class for nothing
 * would still pause the JVM, discard compiled code and erase the line numbers of running frames.
 */
final class Prescan implements AutoCloseable {
  private final LockCalls calls;
  private final Detail detail;
  private final ClassRewriter rewriter;
  private final IdentityHashMap<ProtectionDomain, ClassFiles> open = new IdentityHashMap<>();

  Prescan(LockCalls calls, Detail detail, ClassRewriter rewriter) {
    this.detail = detail;
    this.rewriter = rewriter;
    this.calls = calls;
  }

  /** Whether the class needs rewriting. True if its file is unreadable: the transformer decides. */
  boolean mayLock(Class<?> type) {
    if (Proxy.isProxyClass(type)) {
      return false;
    }
    try {
      byte[] bytes = open.computeIfAbsent(type.getProtectionDomain(), ClassFiles::new).of(type);
      if (bytes == null) {
        return true;
      }
      ClassReader reader = new ClassReader(bytes);
      ClassScan scan = new ClassScan(reader, calls);
      // A class may stay as it is although it locks. The rewriter has to register its sites all the
      // same.
      return (scan.needsHooks() && detail.hooksAll(type.getName()))
          || (scan.found()
              && rewriter.rewrite(
                      reader, bytes, type.getClassLoader(), type.getProtectionDomain(), true)
                  != null);
    } catch (RuntimeException | LinkageError e) {
      return true;
    }
  }

  @Override
  public void close() {
    open.values().forEach(ClassFiles::close);
  }
}
