package dev.holdup.export.otlp;

import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import io.opentelemetry.sdk.autoconfigure.spi.internal.DefaultConfigProperties;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The {@code otel.*} properties and {@code OTEL_*} variables, read as OpenTelemetry's specification
 * says: an empty value is none, a word has any letter case, and a bad number or word gets a warning
 * and its default. The SDK alone would throw for each of these.
 */
final class OtelEnvironment {
  private static final String OTLP = "otel\\.exporter\\.otlp\\.((traces|metrics)\\.)?";

  /**
   * Settings that have no effect on the agent, but whose values the SDK's exporters could refuse.
   */
  private static final String UNUSED =
      OTLP
          + "default\\.histogram\\.aggregation|otel\\.java\\.exporter\\.memory[._]mode"
          + "|otel\\.experimental\\.sdk\\.telemetry\\.version";

  private static final String WORDS =
      OTLP + "(compression|protocol|temporality\\.preference)|otel\\.\\w+\\.exporter";

  /** The settings whose names match {@code keys} must pass the test. */
  private record Rule(String keys, String expected, Predicate<String> test) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              OTLP + "timeout|otel\\.bsp\\.schedule\\.delay",
              "milliseconds, from 0",
              value -> nanos(value) >= 0),
          new Rule(
              "otel\\.metric\\.export\\.interval",
              "milliseconds, from 1",
              value -> nanos(value) > 0),
          new Rule(
              "otel\\.bsp\\.max\\.(queue|export\\.batch)\\.size",
              "a number from 1",
              value -> Integer.parseInt(value) > 0),
          new Rule(
              "otel\\.(span\\.)?(attribute\\.value\\.length|attribute\\.count|link\\.count)\\.limit",
              "a number from 0",
              value -> Integer.parseInt(value) >= 0),
          new Rule(
              "otel\\.resource\\.attributes",
              "name=value,name=value",
              value -> !single(value).getMap("it").containsKey("")),
          oneOf("otel\\.sdk\\.disabled", "true", "false"),
          oneOf(OTLP + "compression", "gzip", "none"),
          oneOf(OTLP + "protocol", "http/protobuf", "http/json", "grpc"),
          oneOf(OTLP + "temporality\\.preference", "cumulative", "delta", "lowmemory"),
          oneOf("otel\\.metrics\\.exemplar\\.filter", "trace_based", "always_on", "always_off"));

  private OtelEnvironment() {}

  /** System properties win over variables, and those over the defaults. */
  static DefaultConfigProperties read(
      Map<String, String> defaults, ComponentLoader components, OtlpWarnings warnings) {
    Map<String, String> variables = new HashMap<>();
    System.getenv()
        .forEach(
            (name, value) -> variables.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value));
    Map<String, String> properties = new HashMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      properties.put(name.toLowerCase(Locale.ROOT).replace('-', '.'), System.getProperty(name, ""));
    }
    // The SDK also reads the environment itself. A null here hides an unusable value from it.
    Map<String, @Nullable String> settings = new HashMap<>();
    for (Map<String, String> source : List.of(defaults, variables, properties)) {
      source.forEach(
          (key, given) -> {
            if (key.startsWith("otel.")) {
              String value = usable(key, given.strip(), warnings);
              settings.put(key, value == null ? settings.get(key) : value);
            }
          });
    }
    return DefaultConfigProperties.create(Map.of(), components).withOverrides(settings);
  }

  private static @Nullable String usable(String key, String value, OtlpWarnings warnings) {
    if (value.isEmpty() || key.matches(UNUSED)) {
      return null;
    }
    for (Rule rule : RULES) {
      if (key.matches(rule.keys()) && !passes(rule, value)) {
        warnings.ignored(key, value, rule.expected());
        return null;
      }
    }
    return key.matches(WORDS) ? value.toLowerCase(Locale.ROOT) : value;
  }

  private static boolean passes(Rule rule, String value) {
    try {
      return rule.test().test(value);
    } catch (ConfigurationException | NumberFormatException unreadable) {
      return false;
    }
  }

  private static Rule oneOf(String keys, String... words) {
    return new Rule(
        keys,
        String.join(" or ", words),
        value -> List.of(words).contains(value.toLowerCase(Locale.ROOT)));
  }

  private static long nanos(String value) {
    return single(value).getDuration("it", Duration.ZERO).toNanos();
  }

  /** Lets the SDK parse one value. */
  private static ConfigProperties single(String value) {
    return DefaultConfigProperties.createFromMap(Map.of("it", value));
  }
}
