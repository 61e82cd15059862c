package dev.holdup.analysis.stall;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.Stall;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.stalls.Queues;

/** Each queue is followed to its root, and idle threads are in none. */
@Execution(CONCURRENT)
class StallsIT {
  private static final String OWN = Queues.class.getName();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void queuesLeadToTheirRoots(boolean virtual) throws Exception {
    Launch launch = Programs.launch(Queues.class, String.valueOf(virtual));
    try (Child child = (virtual ? launch.javaHome(Jdks.home(25)) : launch).start()) {
      child.runTo("idle");
      eventually(child::metrics);
      assertThat(Programs.report(child).stalls()).isEmpty();
      child.runTo("stalled");

      eventually(
          () ->
              assertThat(Programs.report(child).stalls())
                  .satisfiesExactly(
                      StallsIT::isTheChain, StallsIT::isTheLeak, StallsIT::isTheQuota));
      assertThat(Cli.run("top", child.pid()).succeeded().lines().skip(1).findFirst().orElseThrow())
          .startsWith("STALL: 14 waiting");
      assertThat(Cli.run("report", child.pid()).succeeded())
          .containsSubsequence("STALL: 14", "-> hikari:orders", "=> 1 thread, reading a socket")
          .doesNotContain("FINDINGS");
    }
  }

  @Test
  @Tag("full")
  void anAttachLeadsWithTheChainAndSaysWhatItGuessed() throws Exception {
    try (Child child = Programs.launch(Queues.class, "false").withoutAgent().start()) {
      child.runTo("idle");
      child.runTo("stalled");

      assertThat(Cli.attach(child, "leak=1m"))
          .containsSubsequence(
              "STALL: 14 waiting", "2 likely holders", "2 likely tasks", "refreshToken");
      isTheChain(Programs.report(child).stalls().get(0));
      assertThat(Cli.run("list").succeeded()).contains("http://127.0.0.1:" + child.port() + '/');
    }
  }

  private static void isTheChain(Stall stall) {
    assertThat(stall.chain())
        .map(link -> link.waiters() + " " + link.lock())
        .containsExactly("10 hikari:orders", "2 future", "2 " + OWN + ".TOKEN");
    assertThat(stall.waiters()).isEqualTo(14);
    assertThat(stall.chain().get(1).groups()).singleElement().returns(2, Stall.Group::count);
    assertThat(stall.root().threads()).containsExactly("refresher");
    assertThat(stall.root().site()).startsWith(OWN + ".refreshToken(");
    assertThat(stall.message()).contains("is reading a socket in " + OWN + ".refreshToken(");
  }

  private static void isTheLeak(Stall stall) {
    assertThat(stall.message())
        .contains(OWN + ".SLOTS", "acquired in " + OWN + ".leak", "moved on");
  }

  private static void isTheQuota(Stall stall) {
    assertThat(stall.message())
        .contains(
            OWN + ".QUOTA has refused", "\"exporter\"", "on a latch", "cannot tell which thread");
  }
}
