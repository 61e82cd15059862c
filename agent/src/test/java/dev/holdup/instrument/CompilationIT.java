package dev.holdup.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A misplaced hook changes no result. It only leaves the method to the interpreter. */
@Tag("full")
@Execution(CONCURRENT)
class CompilationIT {
  private static final Pattern COMPILED = Pattern.compile("R::(m\\d+) \\((\\d+) bytes\\)(.*)");

  @TempDir static Path folder;

  @BeforeAll
  static void compile() throws IOException {
    Bench.compile(folder, "R.java", RandomProgram.source(7), "--release", "17");
  }

  @ParameterizedTest
  @CsvSource({
    "17, -XX:TieredStopAtLevel=1",
    "17, -XX:-TieredCompilation",
    "25, -XX:TieredStopAtLevel=1",
    "25, -XX:-TieredCompilation"
  })
  void everyMethodThatCompiledStillCompiles(int version, String compiler) throws Exception {
    String plain = output(launch(version, compiler).withoutAgent());
    String watched = output(launch(version, compiler).options("port=off"));

    Map<String, Integer> before = compiled(plain);
    Map<String, Integer> after = compiled(watched);
    assertThat(before).hasSizeGreaterThan(RandomProgram.METHODS / 2);
    assertThat(after.keySet()).containsAll(before.keySet());
    before.forEach((method, size) -> assertThat(after.get(method)).as(method).isGreaterThan(size));
    assertThat(watched).contains(plain.lines().filter(line -> line.startsWith("trail")).toList());
  }

  private static Launch launch(int version, String compiler) {
    return Launch.command("R")
        .classPath(folder)
        .javaHome(Jdks.home(version))
        .flags(compiler, "-Xcomp", "-XX:+PrintCompilation", "-XX:CompileCommand=quiet")
        .flags("-XX:CompileCommand=compileonly,R::m*", "-XX:CompileCommand=exclude,R::main");
  }

  private static String output(Launch launch) throws Exception {
    try (Child child = launch.start()) {
      assertThat(child.finish()).as(child.stderr()).isZero();
      return child.stdout();
    }
  }

  /** The size in bytecodes of each method that the compiler took and did not give up on. */
  private static Map<String, Integer> compiled(String output) {
    Map<String, Integer> sizes = new TreeMap<>();
    for (Matcher line = COMPILED.matcher(output); line.find(); ) {
      if (line.group(3).contains("COMPILE SKIPPED")) {
        sizes.remove(line.group(1));
      } else {
        sizes.put(line.group(1), Integer.valueOf(line.group(2)));
      }
    }
    return sizes;
  }
}
