package dev.holdup.base.jdk;

import dev.holdup.base.budget.Room;
import dev.holdup.hooks.Hooks;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * A bounded table whose entries refer weakly to the objects they describe.
 *
 * <p>Lookups are plain reads. Any thread inserts without a lock, by a compare-and-set on the head
 * of a chain. Removing takes one of a few locks, and leaves the removed entry's link intact, so a
 * reader on its way through a chain loses nothing. No reference queue is polled: that takes a lock.
 */
public final class WeakTable<T, E extends WeakTable.Entry<T, E>> {
  /** What the table holds. */
  public abstract static class Entry<T, E extends Entry<T, E>> extends WeakReference<T> {
    final long key;
    volatile @Nullable E next;

    protected Entry(@Nullable T described, long key) {
      super(described);
      this.key = key;
    }

    /** An entry that {@link WeakTable#find(Object)} finds. */
    protected Entry(@Nullable T described) {
      this(described, System.identityHashCode(described));
    }

    protected final long key() {
      return key;
    }
  }

  private static final int MOST_BUCKETS = 1 << 15;
  private static final int REMOVAL_LOCKS = 16;
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private static final long SCALE = UNSAFE.arrayIndexScale(Object[].class);

  private final @Nullable Entry<?, ?>[] buckets;

  /** A bit for each bucket in use, so that going through a nearly empty table is nearly free. */
  private final AtomicLongArray used;

  private final Object[] removalLocks = new Object[REMOVAL_LOCKS];
  private final AtomicInteger size = new AtomicInteger();
  private final Room room;

  public WeakTable(int capacity) {
    this(new Room(capacity));
  }

  public WeakTable(Room room) {
    this.room = room;
    int count = Math.max(Long.SIZE, Math.min(Integer.highestOneBit(room.most()), MOST_BUCKETS));
    buckets = new Entry<?, ?>[count];
    used = new AtomicLongArray(count / Long.SIZE);
    for (int i = 0; i < REMOVAL_LOCKS; i++) {
      removalLocks[i] = new Object();
    }
  }

  @SuppressWarnings("unchecked") // Only entries of type E are stored.
  private @Nullable E head(long key) {
    return (E) buckets[(int) key & (buckets.length - 1)];
  }

  /** The entry with a key that no two objects share. */
  public @Nullable E byKey(long key) {
    E entry = head(key);
    while (entry != null && entry.key != key) {
      entry = entry.next;
    }
    return entry;
  }

  /** The entry of an object that has only one. */
  public @Nullable E find(T described) {
    int hash = System.identityHashCode(described);
    return in(head(hash), hash, described);
  }

  /** The entry that was made with this {@link #keyOf key}. */
  public @Nullable E find(T described, Object tag) {
    long key = keyOf(described, tag);
    return in(head(key), key, described);
  }

  /** The key for an object that may have several entries, one for each tag. */
  public static long keyOf(Object described, Object tag) {
    return (long) System.identityHashCode(tag) << 32 | System.identityHashCode(described);
  }

  private @Nullable E in(@Nullable E chain, long key, @Nullable T described) {
    E entry = chain;
    while (entry != null && (entry.key != key || entry.get() != described)) {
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

  /** Adds the entry, unless its object has one. Returns the entry that is in the table. */
  public E add(E entry) {
    while (true) {
      E head = head(entry.key);
      E existing = in(head, entry.key, entry.get());
      if (existing != null) {
        return existing;
      }
      entry.next = head;
      if (swap(entry.key, head, entry)) {
        size.incrementAndGet();
        mark((int) entry.key & (buckets.length - 1), true);
        return entry;
      }
    }
  }

  /** Like {@link #add}, but returns null if the table is full and the object has no entry. */
  public @Nullable E addIfRoom(E entry) {
    return isFull() ? in(head(entry.key), entry.key, entry.get()) : add(entry);
  }

  private boolean swap(long bucket, @Nullable E expected, @Nullable E entry) {
    return UNSAFE.compareAndSetReference(
        buckets, Hooks.FIRST_REFERENCE + SCALE * (bucket & (buckets.length - 1)), expected, entry);
  }

  private void mark(int bucket, boolean inUse) {
    int word = bucket / Long.SIZE;
    long bits;
    long wanted;
    do {
      bits = used.get(word);
      wanted = inUse ? bits | (1L << bucket) : bits & ~(1L << bucket);
    } while (bits != wanted && !used.compareAndSet(word, bits, wanted));
  }

  /** The first bucket in use at or after {@code from}, or the number of buckets. */
  private int nextUsed(int from) {
    for (int at = from; at < buckets.length && size.get() > 0; at = (at | (Long.SIZE - 1)) + 1) {
      long bits = used.get(at / Long.SIZE) >>> at;
      if (bits != 0) {
        return at + Long.numberOfTrailingZeros(bits);
      }
    }
    return buckets.length;
  }

  /** Visits every entry. The action may remove the entry that it is given. */
  public void forEach(Consumer<E> action) {
    for (int bucket = nextUsed(0); bucket < buckets.length; bucket = nextUsed(bucket + 1)) {
      for (E entry = head(bucket); entry != null; entry = entry.next) {
        action.accept(entry);
      }
    }
  }

  /** All entries. A hook may call this, so it uses no lambda. */
  public List<E> list() {
    List<E> all = new ArrayList<>();
    for (int bucket = nextUsed(0); bucket < buckets.length; bucket = nextUsed(bucket + 1)) {
      for (E entry = head(bucket); entry != null; entry = entry.next) {
        all.add(entry);
      }
    }
    return all;
  }

  /** Removes the entry, and returns whether it was still in the table. */
  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  public boolean remove(E entry) {
    int bucket = (int) entry.key & (buckets.length - 1);
    synchronized (removalLocks[bucket & (REMOVAL_LOCKS - 1)]) {
      if (!swap(bucket, entry, entry.next)) {
        E before = head(bucket);
        while (before != null && before.next != entry) {
          before = before.next;
        }
        if (before == null) {
          return false;
        }
        before.next = entry.next;
      } else if (head(bucket) == null) {
        mark(bucket, false);
        // An entry may have come just before its mark was cleared.
        if (head(bucket) != null) {
          mark(bucket, true);
        }
      }
    }
    room.shrinkTo(size.decrementAndGet());
    return true;
  }

  /** Removes the matching entries. Tests each entry once, with no lock held. */
  public void removeIf(Predicate<E> gone) {
    for (int bucket = nextUsed(0); bucket < buckets.length; bucket = nextUsed(bucket + 1)) {
      for (E entry = head(bucket); entry != null; entry = entry.next) {
        if (gone.test(entry)) {
          remove(entry);
        }
      }
    }
  }
}
