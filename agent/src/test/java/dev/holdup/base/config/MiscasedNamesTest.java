package dev.holdup.base.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MiscasedNamesTest {
  private final List<String> problems = new ArrayList<>();

  private MiscasedNames given(String arguments) {
    Options options = Options.read(arguments, new Properties(), Map.of(), problems::add);
    return new MiscasedNames(options.tuning(), problems::add);
  }

  @Test
  void aNearMissIsToldOnceWithTheKeyToPaste() {
    MiscasedNames names = given("lock.resilience4j.bulkhead:payments.leak=1h");
    names.check(List.of("com.acme.Cache"));
    assertThat(problems).isEmpty();
    names.check(List.of("com.acme.Cache", "resilience4j.bulkhead:Payments"));
    names.check(List.of("resilience4j.bulkhead:Payments"));
    assertThat(problems)
        .singleElement()
        .asString()
        .contains("lock.resilience4j.bulkhead:payments do not apply", "letter case")
        .endsWith("lock.resilience4j.bulkhead\\:Payments.KEY=VALUE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lock.A.lock.leak=1h|A.lock",
        "lock.A.lock.alias=cache|cache",
        "lock.A.lock.leak=1h,lock.A.LOCK.leak=2h|B.lock"
      })
  void twoRealLocksMayDifferOnlyInCase(String arguments, String first) {
    MiscasedNames names = given(arguments);
    names.check(List.of("A.LOCK", first));
    names.check(List.of("A.LOCK"));
    assertThat(problems).isEmpty();
  }
}
