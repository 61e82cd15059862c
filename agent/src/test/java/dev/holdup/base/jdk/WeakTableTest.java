package dev.holdup.base.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WeakTableTest {
  private static final class Item extends WeakTable.Entry<Object, Item> {
    Item(Object described, long key) {
      super(described, key);
    }
  }

  private final WeakTable<Object, Item> table = new WeakTable<>(3);

  @Test
  void anObjectKeepsItsFirstEntry() {
    Object lock = new Object();
    Item first = table.add(new Item(lock, System.identityHashCode(lock)));
    assertThat(table.add(new Item(lock, System.identityHashCode(lock)))).isSameAs(first);
    assertThat(table.find(lock)).isSameAs(first);
    assertThat(table.find(new Object())).isNull();
  }

  @Test
  void anEntryAddedInTheMiddleOfASweepOfItsBucketIsFound() {
    Object lock = new Object();
    Item item = new Item(lock, System.identityHashCode(lock));
    // The same bucket.
    table.add(new Item(new Object(), item.key));
    table.removeIf(swept -> !swept.equals(table.add(item)));
    assertThat(table.size()).isOne();
    assertThat(table.find(lock)).isSameAs(item);
  }

  @Test
  void aSweepHidesNoneOfTheEntriesThatItKeeps() {
    List<Object> objects = Stream.generate(Object::new).limit(20_000).toList();
    objects.forEach(object -> table.add(new Item(object, System.identityHashCode(object))));
    table.removeIf(item -> item.key % 3 == 0);
    assertThat(objects)
        .allMatch(
            object -> (table.find(object) == null) == (System.identityHashCode(object) % 3 == 0));
  }

  @Test
  void removalsLoseNoEntryThatIsAddedMeanwhile() {
    List<Object> objects = Stream.generate(Object::new).limit(4000).toList();
    CompletableFuture<Void> adding =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < objects.size(); i++) {
                // All in one chain.
                table.add(new Item(objects.get(i), (long) i << 20));
              }
            });
    do {
      table.removeIf(item -> (item.key >> 20) % 4 != 0);
    } while (!adding.isDone());
    table.removeIf(item -> (item.key >> 20) % 4 != 0);
    List<Item> left = new ArrayList<>();
    table.forEach(left::add);
    assertThat(left).hasSize(objects.size() / 4);
    assertThat(table.isFull()).isTrue();
    table.removeIf(item -> true);
    assertThat(table.isFull()).isFalse();
  }

  @Test
  void ofThreadsThatRemoveAnEntryOneSucceedsAndNoneLosesAnEntryThatIsAddedMeanwhile()
      throws Exception {
    int count = 4000;
    List<Object> old = Stream.generate(Object::new).limit(count).toList();
    List<Item> doomed = old.stream().map(this::add).toList();
    List<Object> fresh = Stream.generate(Object::new).limit((long) Race.THREADS * count).toList();
    AtomicInteger removed = new AtomicInteger();

    Race.run(
        (thread, random) -> {
          List<Item> order = new ArrayList<>(doomed);
          Collections.shuffle(order, random);
          for (int i = 0; i < count; i++) {
            add(fresh.get(thread * count + i));
            removed.addAndGet(table.remove(order.get(i)) ? 1 : 0);
          }
        });

    assertThat(removed).hasValue(count);
    assertThat(table.size()).isEqualTo(fresh.size());
    assertThat(table.list()).hasSameSizeAs(fresh);
    assertThat(fresh).allMatch(object -> table.find(object) != null);
    assertThat(old).allMatch(object -> table.find(object) == null);
  }

  @Test
  void aBucketThatThreadsKeepEmptyingHidesNoEntryFromItsOwnerOrFromASweep() throws Exception {
    int each = 50_000;
    int[] intact = new int[Race.THREADS];
    List<Object> objects = Stream.generate(Object::new).limit(Race.THREADS).toList();

    Race.run(
        (thread, random) -> {
          // All in one chain.
          long key = (long) thread << 20;
          for (int i = 0; i < each; i++) {
            Item item = table.add(new Item(objects.get(thread), key));
            intact[thread] += item.equals(table.byKey(key)) && table.remove(item) ? 1 : 0;
          }
          table.add(new Item(objects.get(thread), key));
        },
        () -> table.removeIf(item -> false));

    assertThat(intact).containsOnly(each);
    assertThat(table.size()).isEqualTo(Race.THREADS);
    assertThat(table.list()).map(Item::get).containsExactlyInAnyOrderElementsOf(objects);
  }

  private Item add(Object object) {
    return table.add(new Item(object, System.identityHashCode(object)));
  }
}
