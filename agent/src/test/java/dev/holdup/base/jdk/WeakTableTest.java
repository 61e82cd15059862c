package dev.holdup.base.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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
    // The same bucket, and the same bit of the sieve.
    table.add(new Item(new Object(), item.key));
    table.removeIf(swept -> !swept.equals(table.add(item)));
    assertThat(table.size()).isOne();
    assertThat(table.find(lock)).isSameAs(item);
  }

  @Test
  void aSweepHidesNoneOfTheEntriesThatItKeeps() {
    List<Object> objects = Stream.generate(Object::new).limit(100_000).toList();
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
}
