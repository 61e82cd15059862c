package dev.holdup.state.site;

import dev.holdup.base.jdk.WeakTable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one class loader's classes, for as long as the loader lives. The JVM unloads a
 * loader's classes together, so they are forgotten together.
 */
public final class LoaderSites extends WeakTable.Entry<ClassLoader, LoaderSites> {
  /** A script has a class or two that lock. An application has hundreds. */
  static final int CLASSES_OF_AN_APPLICATION = 8;

  final Set<Registration> sites = ConcurrentHashMap.newKeySet(1);

  private final Set<String> rewritten = ConcurrentHashMap.newKeySet(1);
  private final AtomicInteger lockingClasses = new AtomicInteger();
  private final boolean permanent;

  /** Null stands for all the loaders that are never collected. */
  LoaderSites(@Nullable ClassLoader loader) {
    super(loader);
    permanent = loader == null;
  }

  /** The loader is defining one more class that locks. */
  public void countClass() {
    if (!isLasting()) {
      lockingClasses.incrementAndGet();
    }
  }

  /** Whether it loads an application, whose classes may use a store's {@link Room reserve}. */
  boolean isLasting() {
    return permanent || lockingClasses.get() >= CLASSES_OF_AN_APPLICATION;
  }

  /** Returns whether that is news. */
  public boolean markRewritten(String className) {
    return rewritten.add(className);
  }

  boolean hasRewritten(String className) {
    return rewritten.contains(className);
  }

  void forgetClasses() {
    sites.clear();
    rewritten.clear();
  }
}
