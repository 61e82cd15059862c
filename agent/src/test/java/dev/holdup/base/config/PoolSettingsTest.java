package dev.holdup.base.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolSettingsTest {
  private final List<String> problems = new ArrayList<>();

  private List<DeclaredPool> read(String arguments) {
    return Options.read(arguments, new Properties(), Map.of(), problems::add).tuning().pools();
  }

  @Test
  void twoKeysDeclareAPoolWhoseNameMayHaveDots() {
    assertThat(read("POOL.eu.Buffers.Acquire=a.B.take(),pool.eu.Buffers.release=a.B.put;a.B.drop"))
        .containsExactly(
            new DeclaredPool("eu.Buffers", List.of("a.B.take"), List.of("a.B.put", "a.B.drop")));
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pool.x.acquire=a.B.take|pool.x.release is missing",
        "pool.x.acquire=take,pool.x.release=a.B.put|expected methods as com.acme.Pool.acquire",
        "pool.x.aquire=a.B.take|the nearest is pool.x.acquire",
        "pool.x.limit=4|the nearest is lock.x.limit",
        "pool.acquire=a.B.take|the nearest is pool.NAME.acquire"
      })
  void aMistakeGetsOneLineAndDeclaresNothing(String arguments, String line) {
    assertThat(read(arguments)).isEmpty();
    assertThat(problems).singleElement().asString().contains(line);
  }
}
