package dev.holdup;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Keeps the packages' dependencies as docs/architecture.md draws them. */
class LayersTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.holdup");

  /** Each uses only those before it. */
  private static final List<String> PACKAGES =
      List.of(
          "hooks",
          "base",
          "libraries",
          "state",
          "instrument",
          "record",
          "scan",
          "analysis",
          "audit",
          "export",
          "lifecycle",
          "cli");

  @Test
  void thereAreNoOtherPackages() {
    classes()
        .should()
        .resideInAnyPackage(within(Stream.concat(PACKAGES.stream(), Stream.of("entry"))))
        .check(AGENT);
  }

  private static String[] within(Stream<String> packages) {
    return packages.map(name -> "dev.holdup." + name + "..").toArray(String[]::new);
  }

  @ParameterizedTest
  @FieldSource("PACKAGES")
  void aPackageUsesNoLaterOne(String name) {
    // The build prepares the classes of all packages, and is not in the jar.
    noClasses()
        .that()
        .resideInAPackage("dev.holdup." + name + "..")
        .and()
        .resideOutsideOfPackage("dev.holdup.instrument.build")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(within(PACKAGES.stream().skip(PACKAGES.indexOf(name) + 1L)))
        .check(AGENT);
  }

  /** In {@code libraries}, each library's file uses the list that it is in. */
  @Test
  void noSubpackagesFormACycle() {
    slices()
        .matching("dev.holdup.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAPackage("dev.holdup.libraries.."), resideInAPackage("dev.holdup.libraries.."))
        .check(AGENT);
  }

  /** Other people's code may lock, log or load classes, which no hook can afford. */
  @Test
  void whatRunsInAHookUsesOnlyTheJdk() {
    classes()
        .that()
        .resideInAnyPackage(
            within(Stream.of("hooks", "base", "libraries", "state", "record", "audit")))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.holdup..", "java..", "jdk..", "org.jspecify..", "com.google.errorprone..")
        .check(AGENT);
    noClasses()
        .that()
        .resideInAPackage("dev.holdup.record..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(within(Stream.of("instrument", "base.log")))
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
  void analysisSeesTheGraphAndCachedStacksButAsksTheJvmNothing() {
    noClasses()
        .that()
        .resideInAPackage("dev.holdup.analysis..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev.holdup.(scan.(?!graph|jvm.StackCache).*|record.(pools|permits).*|base.jdk.*)|java.lang.management.*")
        .check(AGENT);
  }

  /** Blame and the profile are the exception: they note on a live wait what it has been charged. */
  @Test
  void detectorsSeeNothingThatTheApplicationsThreadsChange() {
    noClasses()
        .that()
        .resideInAPackage("dev.holdup.analysis..")
        .and()
        .resideOutsideOfPackage("dev.holdup.analysis.profile")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev.holdup.state.threads.(\\w*Wait|Hold|HoldList)")
        .check(AGENT);
  }

  @Test
  void onlyTheWatchSeesAllTheParts() {
    classes()
        .that()
        .haveSimpleName("Wiring")
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAPackage("dev.holdup.lifecycle.watch")
        .check(AGENT);
  }

  @Test
  void onlyTheWatchdogsRoundsRunTheDetectors() {
    classes()
        .that()
        .haveSimpleName("Diagnosis")
        .should()
        .onlyHaveDependentClassesThat()
        .haveNameMatching("dev.holdup.(lifecycle.watch.Rounds|analysis.Diagnosis)")
        .check(AGENT);
    methods()
        .that()
        .areDeclaredIn("dev.holdup.lifecycle.watch.Rounds")
        .and()
        .haveNameMatching("inspect|snapshot|glance")
        .should()
        .onlyBeCalled()
        .byClassesThat()
        .haveNameMatching("dev.holdup.lifecycle.watch.(Watchdog|Rounds)")
        .check(AGENT);
  }

  @Test
  void exportersAndCommandsKnowOnlyThePublishedValues() {
    noClasses()
        .that()
        .resideInAnyPackage(within(Stream.of("export", "cli")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            within(
                PACKAGES.subList(0, PACKAGES.indexOf("export")).stream()
                    .filter(name -> !name.equals("base"))))
        .check(AGENT);
  }
}
