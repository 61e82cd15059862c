package dev.holdup.analysis.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import dev.holdup.record.Simulation;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FindingsTest implements Listener {
  private final Simulation simulation = new Simulation();
  private final Findings findings =
      new Findings(simulation.parts.clock, simulation.parts.health, this);
  private final LockStats stats = simulation.parts.stats.named("pool:a b", Kind.SEMAPHORE);
  private final List<Finding> announced = new ArrayList<>();

  @Override
  public void found(Finding finding, TraceContext parent) {
    announced.add(finding);
  }

  private Fault fault(FindingType type, String site, Confidence confidence) {
    Where where = new Where(site, site, List.of(site));
    return new Fault(
        type,
        stats,
        confidence,
        Fault.SiteProof.KNOWN_LINE,
        2,
        where,
        Finding.Evidence.NONE,
        null,
        count -> count + " lost.");
  }

  @Test
  void sightingsOfASiteMergeAreAnnouncedOnceAndAreWithdrawn() {
    List<Fault> two =
        List.of(
            fault(FindingType.PERMIT_LEAK, "here", Confidence.SUSPECTED),
            fault(FindingType.PERMIT_LEAK, "here", Confidence.CONFIRMED));
    findings.stand(two, Map.of());
    findings.stand(two, Map.of());
    assertThat(announced)
        .singleElement()
        .returns(Confidence.CONFIRMED, Finding::confidence)
        .returns("4 lost. To silence this: lock.pool\\:a\\ b.mute=permit_leak", Finding::message);
    assertThat(findings.leaked(stats)).isEqualTo(4);

    findings.stand(List.of(), Map.of());
    assertThat(findings.list()).singleElement().returns(false, Finding::active);
    assertThat(findings.leaked(stats)).isZero();
  }

  @Test
  void aPastEventStaysActiveForAnHourOrWhileItsSurplusRemains() {
    findings.happened(fault(FindingType.UNMATCHED_RELEASE, "here", Confidence.CONFIRMED));
    simulation.pass(Duration.ofMinutes(59));
    findings.stand(List.of(), Map.of());
    assertThat(findings.list().get(0).active()).isTrue();
    simulation.pass(Duration.ofMinutes(2));
    findings.stand(List.of(), Map.of(FindingType.UNMATCHED_RELEASE, Set.of(stats)));
    assertThat(findings.list().get(0).active()).isTrue();
    findings.stand(List.of(), Map.of());
    assertThat(findings.list().get(0).active()).isFalse();
  }

  @Test
  void theyAreBoundedAndSaySo() {
    findings.stand(
        IntStream.range(0, Findings.MOST + 5)
            .mapToObj(i -> fault(FindingType.LONG_HOLD, "site " + i, Confidence.SUSPECTED))
            .toList(),
        Map.of());
    assertThat(findings.list()).hasSize(Findings.MOST);
    assertThat(simulation.parts.health.read().counts())
        .containsEntry(Health.Count.UNTRACKED_FINDINGS, 5L);
  }
}
