package dev.holdup.libraries.known;

import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.jdk.TaskQueues;

/**
 * Reads the queue of one of Netty's threads from its fields. Most are copies of JCTools' queues.
 */
final class NettyQueues {
  private static final int MOST_COUNTED = 100_000;

  private final Member producerIndex = new Member("producerIndex");
  private final Member consumerIndex = new Member("consumerIndex");
  private final Member chunkMask = new Member("consumerMask");
  private final Member head = new Member("headRef");
  private final Member next = new Member("next");
  private final TaskQueues others = new TaskQueues();

  long size(Object queue) {
    if (consumerIndex.isIn(queue)) {
      // The producer's is read first, so that tasks which come and go meanwhile are not counted.
      return Math.max(0, count(producerIndex, queue) - count(consumerIndex, queue));
    } else if (!head.isIn(queue)) {
      return others.due(queue, 0);
    }
    // The first releases of 4.1 have a linked list, whose head has been taken already.
    long size = 0;
    Object node = next.orNull(head.of(queue));
    for (; node != null && size < MOST_COUNTED; node = next.orNull(node)) {
      size++;
    }
    return size;
  }

  /** How many tasks have ever left it. Zero if it keeps no such count. */
  long taken(Object queue) {
    return consumerIndex.isIn(queue) ? count(consumerIndex, queue) : 0;
  }

  /** A queue that grows in chunks keeps a flag in the lowest bit of its indexes. */
  private long count(Member index, Object queue) {
    return index.number(queue) >> (chunkMask.isIn(queue) ? 1 : 0);
  }
}
