package dev.holdup;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the packages' dependencies as docs/architecture.md draws them. */
class LayersTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.holdup");

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.holdup.(**)").should().beFreeOfCycles().check(AGENT);
  }

  /** Packages are given without {@code dev.holdup}, and libraries in full. */
  @ParameterizedTest
  @CsvSource({
    "hooks, ''",
    "model, ''",
    "library, model",
    "clock, hooks",
    "jdk, hooks model",
    "stats, clock model config",
    "site, stats clock jdk library hooks model config",
    "state, site stats clock jdk library hooks model thread",
    "permits, state site stats clock jdk library hooks model config com.google.errorprone",
    "adapters, jdk library hooks model config",
    "pools, adapters permits state site stats clock jdk library hooks model config com.google.errorprone",
    "record, pools adapters permits state site stats clock jdk library hooks model config",
    "trace, model thread",
    "instrument, adapters site library hooks model config log thread org.objectweb.asm",
    "observe, record pools adapters permits state site stats clock jdk library hooks model config thread",
    "follow, observe record pools adapters permits state site stats clock jdk library hooks model thread",
    "profile, observe record state site stats clock model config",
    "stall, diagnose follow observe record permits state site stats clock library model config",
    "diagnose, follow observe record permits state site stats clock library model config",
    "snapshot, diagnose follow observe record permits state site stats clock library model config",
    "audit, diagnose record pools adapters permits state site stats clock jdk library hooks model config log com.google.errorprone",
    "cli, control export model config log picocli com.sun.tools.attach"
  })
  void aPackageUsesOnlyWhatComesBeforeIt(String name, String allowed) {
    String[] packages =
        Stream.of((name + " java jdk org.jspecify " + allowed).trim().split(" ", -1))
            .flatMap(one -> Stream.of(one + "..", "dev.holdup." + one + ".."))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage("dev.holdup." + name + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(AGENT);
  }

  /** The hooks themselves are the exception: their fields are what makes them fast. */
  @Test
  void nothingChangesAnotherPackagesFields() {
    fields()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideOutsideOfPackage("dev.holdup.hooks")
        .should()
        .beFinal()
        .check(AGENT);
  }

  @Test
  void detectorsSeeNothingThatTheApplicationsThreadsChange() {
    noClasses()
        .that()
        .resideInAPackage("dev.holdup.diagnose")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev.holdup.(state.(\\w*Wait|Hold|FoundHold|HoldList)|permits.(WatchedSemaphore|PermitHold)|record.Recording)")
        .check(AGENT);
  }

  @Test
  void onlyTheWatchdogsRoundsRunTheDetectors() {
    classes()
        .that()
        .haveSimpleName("Diagnosis")
        .should()
        .onlyHaveDependentClassesThat()
        .haveNameMatching("dev.holdup.(watch.Rounds|diagnose.Diagnosis)")
        .check(AGENT);
    methods()
        .that()
        .areDeclaredIn("dev.holdup.watch.Rounds")
        .and()
        .haveNameMatching("inspect|snapshot|glance")
        .should()
        .onlyBeCalled()
        .byClassesThat()
        .haveNameMatching("dev.holdup.watch.(Watchdog|Rounds)")
        .check(AGENT);
  }

  @Test
  void exportersKnowNothingOfTheRecorder() {
    classes()
        .that()
        .resideInAnyPackage(
            "..hooks",
            "..site",
            "..stats",
            "..state",
            "..permits",
            "..pools",
            "..adapters",
            "..record",
            "..observe",
            "..follow",
            "..stall",
            "dev.holdup.profile",
            "..diagnose",
            "..audit",
            "..snapshot",
            "..watch")
        .should()
        .onlyHaveDependentClassesThat()
        .resideOutsideOfPackage("dev.holdup.export..")
        .check(AGENT);
  }
}
