package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.Operators;
import dev.holdup.libraries.Peer;
import java.lang.ref.WeakReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A library's calls that assemble a reactive pipeline which will borrow from a pool. They run while
 * the application's code is on the stack, which is seldom so of the borrow itself.
 */
public final class Assembler extends Adapter {
  /** What the connections that its pipelines borrow lead to. */
  public final Peer peer;

  /** The name prefix of the functions that it gives to {@code defer}. */
  private final String client;

  private volatile WeakReference<@Nullable Object> lender = new WeakReference<>(null);

  public Assembler(String title, Peer peer, String client, Probe... probes) {
    super(title, Kind.POOL, List.of(), optional(probes));
    this.peer = peer;
    this.client = client;
  }

  /** A call that some version lacks only leaves its borrowers without a line. */
  private static Probe[] optional(Probe[] probes) {
    for (int i = 0; i < probes.length; i++) {
      probes[i] = probes[i].optional();
    }
    return probes;
  }

  public boolean hasMade(Object function) {
    return function.getClass().getName().startsWith(client);
  }

  /** Notes the publisher that a pool has just given out. All of its callers get the same one. */
  public void offered(Object publisher) {
    if (!lender.refersTo(publisher)) {
      lender = new WeakReference<>(publisher);
    }
  }

  /** Whether this operator is applied straight to that publisher. */
  public boolean borrowsIn(Object operator) {
    Object offered = lender.get();
    return offered != null && isSame(offered, Operators.source(operator));
  }

  @SuppressWarnings("ReferenceEquality") // Its equals may be the application's.
  private static boolean isSame(Object one, @Nullable Object other) {
    return one == other;
  }
}
