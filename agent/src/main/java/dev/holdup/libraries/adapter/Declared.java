package dev.holdup.libraries.adapter;

import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;

import dev.holdup.base.config.DeclaredPool;
import dev.holdup.base.model.Terms;
import dev.holdup.base.model.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pool or a limiter that the options name. Each instance is a limit of its own, unless a method
 * is static or in another class: then nothing tells the instances apart, and all count as one.
 */
final class Declared extends PoolAdapter {
  private final String name;
  private final String lender;
  private final boolean oneClass;
  private volatile boolean anyStatic;

  Declared(DeclaredPool pool) {
    super("pool " + UserText.cut(pool.name()), List.of(), probes(pool));
    note(Quirk.DECLARED, Quirk.HIDES_ITS_QUEUE, Quirk.NESTS_ATTEMPTS);
    name = pool.name();
    lender = probes.get(0).className();
    boolean same = true;
    for (Probe probe : probes) {
      same &= probe.className().equals(lender);
    }
    oneClass = same;
  }

  private static Probe[] probes(DeclaredPool pool) {
    List<Probe> probes = new ArrayList<>();
    for (String method : pool.acquire()) {
      probes.add(ATTEMPT.of(method));
    }
    for (String method : pool.release()) {
      probes.add(RETURN.of(method).given(Probe.LENT_ARGUMENT));
    }
    return probes.toArray(new Probe[0]);
  }

  @Override
  public Terms terms() {
    return Terms.ITEM;
  }

  @Override
  public String name(Object pool) {
    return name;
  }

  @Override
  public boolean describes(Class<?> type) {
    return oneClass && !anyStatic && isA(type, lender);
  }

  @Override
  public void hookedStaticMethod() {
    anyStatic = true;
  }

  @Override
  public boolean owns(String lock) {
    return lock.startsWith(lender)
        && (lock.length() == lender.length() || lock.charAt(lender.length()) == '.');
  }

  @Override
  public Usage read(Object pool) {
    return Usage.of(Usage.UNLIMITED, 0);
  }

  @Override
  public Object pool(Probe probe, @Nullable Object self) {
    return self != null && oneClass && !anyStatic ? self : this;
  }

  /**
   * The borrowed object, or null for a value without a useful identity: equal numbers and strings
   * need not be the same object, and a constant is lent to many callers.
   */
  @Override
  public @Nullable Object lent(Object result) {
    Object value = result instanceof Optional<?> optional ? optional.orElse(null) : result;
    return value instanceof Boolean
            || value instanceof Number
            || value instanceof String
            || value instanceof Enum
        ? null
        : value;
  }

  /** A lease may give itself back, as in {@code Lease.close}. */
  @Override
  public @Nullable Object returned(Probe probe, @Nullable Object self, @Nullable Object argument) {
    if (!Boolean.TRUE.equals(argument)) {
      return argument;
    }
    return probe.className().equals(lender) ? null : self;
  }

  @Override
  public boolean isRefusal(@Nullable Object result) {
    return super.isRefusal(result)
        || (result instanceof Optional<?> optional && optional.isEmpty());
  }

  @Override
  protected boolean meansExhausted(Throwable thrown) {
    return true;
  }

  @Override
  String complaint() {
    return title + " is not watched: " + problem();
  }
}
