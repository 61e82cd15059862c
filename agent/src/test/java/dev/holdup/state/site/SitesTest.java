package dev.holdup.state.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.record.Simulation;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SitesTest {
  private final Simulation simulation = new Simulation();
  private final Health health = new Health("test");
  private final Sites sites = new Sites(1, 8);
  private final Places places = new Places(sites, simulation.parts.stats, health);
  private final List<ClassLoader> loaders = new ArrayList<>();

  @Test
  void anUnloadedClassGivesBackItsSlotItsNameAndItsSampling() {
    LoaderSites script = definer();
    int id = sites.register(site("Script", "Script.lock"), script);
    LockStats stats = places.get(id).stats(Kind.MONITOR);
    Hooks.HALVINGS[Hooks.index(id, false)] = 5;

    unload(script);

    assertThat(stats.isRetained()).isFalse();
    assertThat(sites.in("Script", "run")).isEmpty();
    assertThat(Hooks.HALVINGS[Hooks.index(id, false)]).isZero();
    Hooks.HALVINGS[Hooks.index(id, false)] = 3;
    stats.sampler.addSite(Hooks.index(id + 1, false), false);
    assertThat(Hooks.HALVINGS[Hooks.index(id, false)])
        .as("its sampler has let go")
        .isEqualTo((byte) 3);
  }

  @Test
  void classesComeAndGoForEverAndAnOldIdNeverMeansANewSite() {
    int kept = sites.register(site("Kept", "Kept.lock"));
    List<Integer> gone = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      LoaderSites script = definer();
      int id = sites.register(site("Script", "lock" + i), script);
      assertThat(places.get(id).site.lock()).isEqualTo("lock" + i);
      assertThat(gone).allMatch(old -> places.get(old) == null);
      gone.add(id);
      unload(script);
    }
    assertThat(places.get(kept).site.className()).isEqualTo("Kept");
  }

  @Test
  void idsWrapAroundWithoutTakingALiveOne() {
    Sites late = new Sites(Integer.MAX_VALUE - 1, 8);

    assertThat(late.register(site("A", "a"))).isEqualTo(Integer.MAX_VALUE - 1);
    assertThat(late.register(site("B", "b"))).isOne();
  }

  @Test
  void aSiteOfTwoLoadersLastsAsLongAsEither() {
    LoaderSites old = definer();
    LoaderSites redeployed = definer();
    int id = sites.register(site("App", "App.lock"), old);
    assertThat(sites.register(site("App", "App.lock"), redeployed)).isEqualTo(id);
    assertThat(sites.register(site("App", "App.lock"), redeployed)).isEqualTo(id);

    unload(old);
    assertThat(places.get(id)).isNotNull();
    unload(redeployed);
    assertThat(places.get(id)).isNull();
  }

  @Test
  void scriptsLeaveAReserveForAnApplicationsLoader() {
    LoaderSites script = definer();
    for (int i = 0; i < 6; i++) {
      assertThat(sites.register(site("Script" + i, "lock"), script)).isPositive();
    }
    assertThat(places.add(site("Script", "lock"), script.get())).isNull();
    assertThat(health.read().counts()).containsEntry(Health.Count.UNTRACKED_SITES, 1L);

    LoaderSites application = definer();
    for (int i = 0; i < LoaderSites.CLASSES_OF_AN_APPLICATION; i++) {
      application.countClass();
    }
    assertThat(sites.register(site("App", "lock"), application)).isPositive();
  }

  private static class Account {}

  @Test
  void aBlockNamesEachMonitorAfterAClassThatLocksItself() {
    String account = Account.class.getName();
    LoaderSites plugin = definer();
    sites.register(site(account, account), plugin);
    sites.register(site(account, account + ".class"), plugin);
    Place block = places.get(sites.register(site("Bank", "Bank.audit()")));

    LockStats stats = places.locking(block, new Account() {}).stats(Kind.MONITOR);
    assertThat(stats.name).isEqualTo(account);
    assertThat(places.locking(block, new Object())).isSameAs(block);
    assertThat(places.lockingOneOf(block, account).stats(Kind.MONITOR)).isSameAs(stats);
    assertThat(places.locking(block, Account.class).site.lock()).isEqualTo(account + ".class");
    assertThat(places.locking(block, new Account()).stats(Kind.MONITOR)).isSameAs(stats);

    unload(plugin);
    assertThat(stats.isRetained()).isFalse();
  }

  private LoaderSites definer() {
    ClassLoader loader = new ClassLoader() {};
    loaders.add(loader);
    return sites.definer(loader);
  }

  private void unload(LoaderSites definer) {
    loaders.remove(definer.get());
    definer.clear();
    places.forgetUnloaded();
  }

  private static Site site(String type, String lock) {
    return new Site(
        Operation.BLOCK,
        lock,
        false,
        type,
        "run",
        "()V",
        type + ".run",
        null,
        1,
        0,
        Site.Resize.NEVER,
        null);
  }
}
