package dev.holdup.jdk;

import dev.holdup.model.Room;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A bounded table whose entries refer weakly to the objects they describe. Unlike a {@link
 * WeakTable}, any thread may remove from it, at the price of a lock for each change. Lookups are
 * plain reads. An object may have one entry for each tag.
 */
public final class IdentityTable<E extends IdentityTable.Entry<E>> {
  /** What the table holds. */
  public abstract static class Entry<E extends Entry<E>> extends WeakReference<Object> {
    final int hash;
    final Object tag;
    volatile @Nullable E next;

    protected Entry(Object described, Object tag) {
      super(described);
      this.hash = System.identityHashCode(described);
      this.tag = tag;
    }
  }

  private static final int STRIPES = 16;
  private static final int ENTRIES_A_BUCKET = 4;

  private final @Nullable Entry<?>[] buckets;
  private final Object[] stripes = new Object[STRIPES];
  private final AtomicInteger size = new AtomicInteger();
  private final Room room;

  public IdentityTable(int capacity) {
    this(new Room(capacity));
  }

  public IdentityTable(Room room) {
    this.room = room;
    buckets =
        new Entry<?>[Math.max(STRIPES, Integer.highestOneBit(room.most() / ENTRIES_A_BUCKET))];
    for (int i = 0; i < STRIPES; i++) {
      stripes[i] = new Object();
    }
  }

  @SuppressWarnings("unchecked") // Only entries of type E are stored.
  private @Nullable E head(int hash) {
    return (E) buckets[hash & (buckets.length - 1)];
  }

  public @Nullable E find(Object described, Object tag) {
    int hash = System.identityHashCode(described);
    E entry = head(hash);
    while (entry != null
        && !(entry.hash == hash && entry.tag == tag && entry.refersTo(described))) {
      entry = entry.next;
    }
    return entry;
  }

  public int size() {
    return size.get();
  }

  public boolean isFull() {
    return !room.admits(size.get(), true);
  }

  /** Adds the entry, unless its object has one. Returns the one that stands; null if full. */
  public @Nullable E add(E entry) {
    Object described = entry.get();
    synchronized (stripes[entry.hash & (STRIPES - 1)]) {
      E rival = described == null ? null : find(described, entry.tag);
      if (rival != null || isFull()) {
        return rival;
      }
      entry.next = head(entry.hash);
      buckets[entry.hash & (buckets.length - 1)] = entry;
      size.incrementAndGet();
      return entry;
    }
  }

  /** The entry keeps its link, so a reader on its way through the chain loses nothing. */
  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  public void remove(E entry) {
    synchronized (stripes[entry.hash & (STRIPES - 1)]) {
      E before = null;
      E at = head(entry.hash);
      while (at != null && at != entry) {
        before = at;
        at = at.next;
      }
      if (at == null) {
        return;
      } else if (before == null) {
        buckets[entry.hash & (buckets.length - 1)] = entry.next;
      } else {
        before.next = entry.next;
      }
      room.shrinkTo(size.decrementAndGet());
    }
  }

  /** The action may remove the entry that it is given. */
  public void forEach(Consumer<E> action) {
    for (int bucket = 0; bucket < buckets.length && size.get() > 0; bucket++) {
      for (E entry = head(bucket); entry != null; entry = entry.next) {
        action.accept(entry);
      }
    }
  }

  public List<E> list() {
    List<E> all = new ArrayList<>();
    forEach(all::add);
    return all;
  }
}
