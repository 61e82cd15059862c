package dev.holdup.base.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
  private final List<String> problems = new ArrayList<>();
  private final Properties system = new Properties();
  private final Map<String, String> env = new HashMap<>();
  @TempDir Path folder;

  private Options read(String arguments) {
    return Options.read(arguments, system, env, problems::add);
  }

  private String config(String text) throws IOException {
    return "config=" + Files.writeString(folder.resolve("holdup.properties"), text);
  }

  private void assertOneProblem(String... parts) {
    assertThat(problems).hasSize(1);
    assertThat(problems.get(0)).contains(parts);
  }

  @Test
  void defaults() {
    Options options = read(null);
    assertThat(problems).isEmpty();
    assertThat(options.enabled()).isTrue();
    assertThat(options.port()).hasValue(9477);
    assertThat(options.host()).isEqualTo("127.0.0.1");
    assertThat(options.tokenWanted()).isFalse();
    assertThat(options.otlp()).isEmpty();
    assertThat(options.report()).isEmpty();
    assertThat(options.log()).isEqualTo(LogFormat.TEXT);
    assertThat(options.tuning())
        .isEqualTo(
            new Tuning(
                Kind.RECORDED,
                Duration.ofMillis(20),
                Duration.ofSeconds(60),
                Duration.ofSeconds(5),
                Scope.ALL,
                false,
                false,
                50,
                Map.of(),
                List.of()));
  }

  @Test
  void theReportsNameTakesThePidOfTheJvmThatWritesIt() {
    String forwarded = Arguments.forAttach("report=locks-%p.json", folder, problems::add);
    assertThat(forwarded).endsWith("locks-%p.json");
    assertThat(read(forwarded).report())
        .hasValue(folder.resolve("locks-" + ProcessHandle.current().pid() + ".json"));
  }

  @Test
  void everyOptionCanBeSet() {
    Options options =
        read(
            "enabled=FALSE,port=off,host=[::1],otlp=https://collector:4318/base?a=b,report=r.json,log=json,"
                + "kinds=semaphore; Monitor,slow=1.5ms,leak=2 h,include=com.acme.*;org.x,exclude=com.acme.gen,export=all, Max-Locks = 7,");
    assertThat(problems).isEmpty();
    assertThat(options.enabled()).isFalse();
    assertThat(options.port()).isEmpty();
    assertThat(options.host()).isEqualTo("::1");
    assertThat(options.otlp()).hasValue("https://collector:4318/base?a=b");
    assertThat(options.report()).hasValue(Path.of("r.json").toAbsolutePath());
    assertThat(options.log()).isEqualTo(LogFormat.JSON);
    Scope scope = new Scope(List.of("com.acme.", "org.x"), List.of("com.acme.gen"));
    assertThat(options.tuning())
        .isEqualTo(
            new Tuning(
                Set.of(Kind.SEMAPHORE, Kind.MONITOR),
                Duration.ofNanos(1_500_000),
                Duration.ofHours(2),
                Duration.ofSeconds(5),
                scope,
                true,
                true,
                7,
                Map.of(),
                List.of()));
  }

  @Test
  void everyLockKeyCanBeSet() throws IOException {
    Options options =
        read(
            config(
                """
        lock.a.B.c().limit=20
        lock.a.B.c().role=signal
        lock.a.B.c().leak=10m
        lock.a.B.c().alias=paiements é
        lock.a.B.c().resize=a.B.grow();a.B$C.shrink
        lock.a.B.c().mute=long_hold
        lock.a.B.c().mute=LOCK_ORDER
        lock.a.B.c().ignore=true
        """));
    assertThat(problems).isEmpty();
    LockOptions expected =
        new LockOptions(
            20L,
            LockOptions.Role.SIGNAL,
            Duration.ofMinutes(10),
            "paiements é",
            List.of("a.B.grow", "a.B$C.shrink"),
            Set.of(FindingType.LONG_HOLD, FindingType.LOCK_ORDER),
            true);
    assertThat(options.tuning().locks()).isEqualTo(Map.of("a.B.c()", expected));
  }

  @Test
  void argumentsBeatPropertiesBeatEnvironmentBeatsFile() throws IOException {
    env.put(
        "HOLDUP_CONFIG",
        config("port=1\nslow=1s\nmax-locks=1\nleak=1s\nlock.a.mute=deadlock").substring(7));
    env.putAll(
        Map.of(
            "HOLDUP_PORT", "2", "HOLDUP_SLOW", "2s", "HOLDUP_MAX_LOCKS", "2", "HOLDUP_LEAK", ""));
    system.putAll(
        Map.of("holdup.port", "3", "holdup.slow", "3s", "holdup.lock.a.mute", "long_hold"));
    Options options = read("port=4");
    assertThat(problems).isEmpty();
    assertThat(options.port()).hasValue(4);
    assertThat(options.tuning().slow()).hasSeconds(3);
    assertThat(options.tuning().maxLocks()).isEqualTo(2);
    assertThat(options.tuning().leak()).hasSeconds(1);
    assertThat(options.tuning().locks().get("a").mute()).containsExactly(FindingType.LONG_HOLD);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "port=65536",
        "port=",
        "host=localhost:80",
        "leak=90",
        "leak=-1s",
        "leak=0s",
        "slow=9999999999999999999999d",
        "slow=1.2.3s",
        "otlp=collector:4318",
        "log=xml",
        "kinds=mutex",
        "kinds=",
        "include=com.*.x",
        "export=some",
        "max-locks=-1",
        "enabled=maybe",
        "report="
      })
  void badValueIsNamedAndTheDefaultUsed(String argument) {
    Options options = read(argument);
    assertOneProblem(argument, "expected " + Option.named(argument.split("=", 2)[0]).accepts());
    assertThat(options).usingRecursiveComparison().isEqualTo(read(""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "limit=0",
        "role=gate",
        "leak=soon",
        "alias=",
        "alias=other",
        "resize=grow",
        "mute=all",
        "ignore=1"
      })
  void badLockValueIsNamedAndIgnored(String setting) {
    assertThat(read("lock.a." + setting).tuning().locks()).containsEntry("a", LockOptions.NONE);
    assertOneProblem("lock.a." + setting, "expected ");
  }

  @ParameterizedTest
  @CsvSource({
    "prot,port",
    "token,token-file",
    "maxLocks,max-locks",
    "oltp,otlp",
    "holdup.leak,leak",
    "lock.a.B.limt,lock.a.B.limit",
    "lock.limit,lock.NAME.limit"
  })
  void unknownKeyNamesTheNearestAndNotItsValue(String key, String nearest) {
    read(key + "=s3cret");
    assertOneProblem(key);
    assertThat(problems.get(0)).endsWith("the nearest is " + nearest).doesNotContain("s3cret");
  }

  @Test
  void listWrittenWithCommasIsPointedOut() {
    read("kinds=semaphore,lock");
    assertOneProblem("\"lock\"", "; between the items");
  }

  @Test
  void onlyVariablesThatLookLikeSlipsAreProblems() {
    env.putAll(
        Map.of(
            "HOLDUP_SERVICE_HOST",
            "10.0.0.1",
            "HOLDUP_PORT_9477_TCP",
            "x",
            "HOLDUP_MAXLOCKS",
            "9"));
    read("");
    assertOneProblem("HOLDUP_MAXLOCKS", "the nearest is HOLDUP_MAX_LOCKS");
  }

  @Test
  void passwordInABadUrlIsNotPrinted() {
    read("otlp=htp://me:s3cret@collector");
    assertOneProblem("htp://***@collector");
  }

  @Test
  void keyCutAtAColonComesBackReadyToPaste() throws IOException {
    Options options = read(config("lock.resilience4j.bulkhead:payments.limit=20"));
    assertOneProblem("cut short", "lock.resilience4j.bulkhead\\:payments.limit=20");
    assertThat(options.tuning().locks()).isEmpty();
  }

  @Test
  void fileReadsAsEditorsSaveIt() throws IOException {
    Options options =
        read(
            config(
                "\uFEFFPORT = 1 \r\n\r\n# é\r\nleak: \"5S\"\r\nkinds=monitor, semaphore\r\nreport=out/r.json"));
    assertThat(problems).isEmpty();
    assertThat(options.port()).hasValue(1);
    assertThat(options.tuning().leak()).hasSeconds(5);
    assertThat(options.tuning().kinds()).hasSize(2);
    assertThat(options.report()).hasValue(folder.resolve("out/r.json"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "report=C:\\temp\\r.json|write \\ as /",
        "report=C:\\users\\r.json|Unicode escape",
        "report=r.json # mine|a line of its own",
        "config=other|cannot name another"
      })
  void whatPropertiesWouldMisreadIsRefused(String line, String advice) throws IOException {
    Options options = read(config("port=1\n" + line));
    assertOneProblem(advice);
    assertThat(options.report()).isEmpty();
    assertThat(options.port()).hasValue(1);
  }

  @Test
  void unusableFileIsNamedAndTheOtherOptionsStand() throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), "leak=1s", UTF_16);
    Map.of(folder.resolve("absent"), "there is no file", folder, "regular file", wide, "UTF-8")
        .forEach(
            (path, cause) -> {
              problems.clear();
              assertThat(read("port=1,config=" + path).port()).hasValue(1);
              assertOneProblem(path.toString(), cause);
            });
  }

  @Test
  void tokenIsReadAsEditorsSaveIt() throws IOException {
    Options options =
        read("token-file=" + Files.writeString(folder.resolve("token"), "\uFEFFs3cret\r\n"));
    assertThat(options.token()).hasValue("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " \n", "s3cret\nmore"})
  void unusableTokenFailsClosed(String content) throws IOException {
    Options options = read("token-file=" + Files.writeString(folder.resolve("token"), content));
    assertOneProblem("stay closed");
    assertThat(problems.get(0)).doesNotContain("s3cret");
    assertThat(options.tokenWanted()).isTrue();
    assertThat(options.token()).isEmpty();
  }

  @Test
  void attachMakesPathsAbsoluteAndKeepsTheRest() throws IOException {
    Path here = Files.createDirectory(folder.resolve("a,b c"));
    Files.writeString(here.resolve("h.properties"), "leak=7s");
    Options options =
        read(
            Arguments.forAttach(
                "config=h.properties,report=r.json,lock.x\\=y\\,z.alias=p\\,q",
                here,
                problems::add));
    assertThat(problems).isEmpty();
    assertThat(options.report()).hasValue(here.resolve("r.json"));
    assertThat(options.tuning().leak()).hasSeconds(7);
    assertThat(options.tuning().locks().get("x=y,z").alias()).isEqualTo("p,q");
  }

  @Test
  void attachTellsEachProblemOnce() {
    Arguments.forAttach("leak=soon,config=absent,stray", folder, problems::add);
    assertThat(problems).hasSize(3);
  }

  @Test
  void exportingAllLocksAsksForFullDetailUnlessTheUserSaysOtherwise() {
    assertThat(read("detail=Full").tuning().fullDetail()).isTrue();
    assertThat(read("export=all").tuning().fullDetail()).isTrue();
    assertThat(read("export=all,detail=auto").tuning().fullDetail()).isFalse();
  }
}
