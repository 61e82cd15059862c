package dev.holdup.base.budget;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RoomTest {
  private final Room.Spare spare = new Room.Spare(1000);
  private final Room one = new Room(spare, 10, 8, 500);
  private final Room other = new Room(spare, 10, 8, 500);

  private static int fill(Room room, int from, boolean essential) {
    int size = from;
    while (room.admits(size, essential)) {
      size++;
    }
    return size;
  }

  @Test
  void aStoreHasItsOwnPartWhateverTheOthersBorrowAndGetsWhatTheyGiveBack() {
    assertThat(fill(one, 0, true)).isEqualTo(108);
    assertThat(fill(other, 0, true)).isEqualTo(8);

    one.shrinkTo(0);
    assertThat(fill(other, 8, true)).isEqualTo(108);
    assertThat(fill(one, 0, true)).isEqualTo(8);
  }

  @Test
  void whatIsNotEssentialLeavesHalfOfTheSpareAndAReserve() {
    assertThat(fill(one, 0, false)).isEqualTo(56);
    assertThat(fill(other, 0, true)).isEqualTo(58);
    assertThat(fill(one, 56, true)).isEqualTo(58);
  }

  @Test
  void noStoreGrowsPastItsMost() {
    assertThat(fill(new Room(spare, 1, 8, 20), 0, true)).isEqualTo(20);
  }
}
