package dev.holdup.scan.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.scan.graph.Backlog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TaskAgesTest {
  private final TaskAges ages = new TaskAges();
  private final List<String> waits = new ArrayList<>();

  private Backlog look(long started, long queued, long now) {
    ages.update(started, queued, now, (nanos, tasks) -> waits.add(tasks + " for " + nanos));
    return ages.read(now);
  }

  @Test
  void aTaskIsAsOldAsTheFirstLookThatCountedIt() {
    look(0, 2, 10);
    assertThat(look(0, 5, 20)).isEqualTo(new Backlog(5, 10, 20));
    assertThat(look(3, 2, 50)).isEqualTo(new Backlog(2, 20, 60));
    assertThat(waits).containsExactly("2 for 40", "1 for 30");
  }

  @Test
  void aQueueThatStaysAsLongButMovesHasNoOldTask() {
    look(0, 3, 10);
    assertThat(look(100, 3, 20).since()).isEqualTo(20);
  }

  @Test
  void aTaskThatIsCancelledHasNotWaited() {
    look(0, 3, 10);
    assertThat(look(0, 0, 20)).isEqualTo(Backlog.NONE);
    assertThat(waits).isEmpty();
  }

  @Test
  void inAnyOrderOfLeavingNoTaskIsMadeTooOld() {
    Random random = new Random(12);
    List<Long> queue = new ArrayList<>();
    for (long now = 1; now < 3000; now++) {
      int started = Math.min(queue.size(), random.nextInt(3));
      for (int i = 0; i < started; i++) {
        queue.remove(random.nextInt(queue.size()));
      }
      queue.addAll(Collections.nCopies(random.nextInt(4), now));

      Backlog backlog = look(started, queue.size(), now);

      assertThat(backlog.tasks()).isEqualTo(queue.size());
      assertThat(backlog.since())
          .isGreaterThanOrEqualTo(queue.isEmpty() ? 0 : Collections.min(queue));
    }
  }
}
