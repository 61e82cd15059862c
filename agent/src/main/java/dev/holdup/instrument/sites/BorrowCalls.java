package dev.holdup.instrument.sites;

import dev.holdup.base.config.DeclaredPool;
import dev.holdup.instrument.code.LockNames;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which of the application's calls may borrow from a pool. The hooks inside the pool do the
 * counting. A call site only tells them its line, so that a rare one gets its stack even while
 * another keeps the pool too busy for stacks.
 */
public final class BorrowCalls {
  static final BorrowCalls NONE = new BorrowCalls(List.of());

  /** For each method name, the prefixes of the internal names of the classes that have it. */
  private final Map<String, List<String>> owners = new HashMap<>();

  private BorrowCalls(List<String> methods) {
    for (String method : methods) {
      int dot = method.lastIndexOf('.');
      String name = method.substring(dot + 1);
      List<String> known = new ArrayList<>(owners.getOrDefault(name, List.of()));
      known.add(method.substring(0, dot).replace('.', '/'));
      owners.put(name, known);
    }
  }

  public static BorrowCalls of(List<DeclaredPool> pools) {
    List<String> methods = new ArrayList<>(KnownLibraries.with(Library.Trait.LENDING_CALL));
    for (DeclaredPool pool : pools) {
      methods.addAll(pool.acquire());
    }
    return new BorrowCalls(methods);
  }

  Set<String> names() {
    return owners.keySet();
  }

  boolean matches(String owner, String name, String caller) {
    return KnownLibraries.startsWithAny(owner, owners.getOrDefault(name, List.of()))
        && !KnownLibraries.actsForCaller(LockNames.dotted(caller));
  }
}
