package dev.holdup.record.pools;

import dev.holdup.base.jdk.PerThread;
import dev.holdup.libraries.adapter.PoolOwner;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** On whose behalf each thread is making pools just now. */
public final class GivenNames {
  /** An owner's name for its pools, which it may not have been given yet. */
  static final class Given {
    private final PoolOwner kind;
    private final WeakReference<Object> owner;
    private final @Nullable String atOnce;

    Given(PoolOwner kind, Object owner) {
      this.kind = kind;
      this.owner = new WeakReference<>(owner);
      atOnce = kind.name(owner);
    }

    @Nullable String name() {
      Object live = atOnce == null ? owner.get() : null;
      return live == null ? atOnce : kind.name(live);
    }

    boolean isToCome() {
      return kind.namesLate() && name() == null;
    }
  }

  private final PerThread<Given> owners = new PerThread<>();
  private final PerThread<String> beans = new PerThread<>();

  public void enter(PoolOwner kind, Object owner) {
    if (kind.isBean()) {
      beans.enter(owner instanceof String name ? name : "");
    } else {
      owners.enter(new Given(kind, owner));
    }
  }

  public void leave(PoolOwner kind) {
    (kind.isBean() ? beans : owners).leave();
  }

  @Nullable Given owner() {
    return owners.of(Thread.currentThread());
  }

  /** The bean whose factory method the current thread is in. */
  @Nullable String bean() {
    return beans.of(Thread.currentThread());
  }
}
