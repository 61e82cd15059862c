package dev.holdup.export.otlp;

import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.exporter.otlp.internal.OtlpMetricExporterProvider;
import io.opentelemetry.exporter.otlp.internal.OtlpSpanExporterProvider;
import io.opentelemetry.sdk.autoconfigure.ResourceConfiguration;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.autoconfigure.spi.internal.DefaultConfigProperties;
import io.opentelemetry.sdk.common.export.HttpSenderProvider;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SpanLimits;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The resource, exporters and limits that the settings in the {@link OtelEnvironment} ask for.
 *
 * <p>Of the SDK's autoconfiguration, only the parts for the resource and the OTLP exporters are
 * run. The settings are shared with the application, and the whole of it would refuse those that
 * name a propagator, a sampler or a config file for which the agent has no extension.
 */
final class OtlpSettings {
  private static final String OTLP = "otel.exporter.otlp.";

  private final ConfigProperties config;
  private final Set<OtlpSignal> signals;
  private final Resource resource;

  private OtlpSettings(ConfigProperties config, Set<OtlpSignal> signals) {
    this.config = config;
    this.signals = signals;
    this.resource = resource(config);
  }

  /**
   * Reads the settings, and says so if they leave nothing to send.
   *
   * @param option a collector's base URL, or {@code env}
   */
  static OtlpSettings read(
      String option,
      Map<String, String> defaults,
      HttpSenderProvider senders,
      OtlpWarnings warnings) {
    DefaultConfigProperties given = OtelEnvironment.read(defaults, only(senders), warnings);
    Map<String, String> overrides = new HashMap<>();
    Set<OtlpSignal> signals = EnumSet.noneOf(OtlpSignal.class);
    if (given.getBoolean("otel.sdk.disabled", false)) {
      warnings.unused("OTEL_SDK_DISABLED is true");
      return new OtlpSettings(given, signals);
    }
    boolean grpc = false;
    for (OtlpSignal signal : OtlpSignal.values()) {
      String own = OTLP + signal.label();
      overrides.put(own + ".protocol", "http/protobuf");
      if (!option.equals("env")) {
        overrides.put(own + ".endpoint", option.replaceFirst("/*$", "/v1/" + signal.label()));
        signals.add(signal);
      } else if (given
          .getList("otel." + signal.label() + ".exporter", List.of("otlp"))
          .contains("otlp")) {
        String protocol =
            given.getString(own + ".protocol", given.getString(OTLP + "protocol", ""));
        if (protocol.equals("grpc")) {
          grpc = true;
        } else {
          signals.add(signal);
        }
      }
    }
    if (grpc) {
      warnings.grpc("the OTLP protocol is set to grpc");
    } else if (signals.isEmpty()) {
      warnings.unused("neither OTEL_TRACES_EXPORTER nor OTEL_METRICS_EXPORTER includes otlp");
    }
    return new OtlpSettings(given.withOverrides(overrides), signals);
  }

  /**
   * A service loader that offers only the agent's HTTP sender, which is all that the exporters look
   * up.
   */
  private static ComponentLoader only(HttpSenderProvider senders) {
    return new ComponentLoader() {
      @Override
      public <T> Iterable<T> load(Class<T> service) {
        return service.isInstance(senders) ? List.of(service.cast(senders)) : List.of();
      }
    };
  }

  /**
   * Adds an instance id, without which two replicas would overwrite each other's series. It is not
   * the SDK's, whose secure random number would start the JVM's security providers.
   */
  private static Resource resource(ConfigProperties config) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    UUID instance = new UUID(random.nextLong(), random.nextLong());
    List<String> disabled = config.getList("otel.resource.disabled.keys");
    return Resource.getDefault().toBuilder()
        .put("service.instance.id", instance.toString())
        .putAll(ResourceConfiguration.createEnvironmentResource(config).getAttributes())
        .removeIf(key -> disabled.contains(key.getKey()))
        .build();
  }

  boolean sends(OtlpSignal signal) {
    return signals.contains(signal);
  }

  Resource resource() {
    return resource;
  }

  SpanExporter spanExporter() {
    return new OtlpSpanExporterProvider().createExporter(config);
  }

  MetricExporter metricExporter() {
    return new OtlpMetricExporterProvider().createExporter(config);
  }

  SpanLimits spanLimits() {
    SpanLimits usual = SpanLimits.getDefault();
    return SpanLimits.builder()
        .setMaxAttributeValueLength(
            limit("attribute.value.length", usual.getMaxAttributeValueLength()))
        .setMaxNumberOfAttributes(limit("attribute.count", usual.getMaxNumberOfAttributes()))
        .setMaxNumberOfLinks(count("otel.span.link.count.limit", usual.getMaxNumberOfLinks()))
        .build();
  }

  private int limit(String what, int fallback) {
    return count("otel.span." + what + ".limit", count("otel." + what + ".limit", fallback));
  }

  boolean exemplars() {
    return !config.getString("otel.metrics.exemplar.filter", "").equalsIgnoreCase("always_off");
  }

  int count(String key, int fallback) {
    return config.getInt(key, fallback);
  }

  Duration spanDelay() {
    return config.getDuration("otel.bsp.schedule.delay", Duration.ofSeconds(5));
  }

  Duration metricInterval() {
    return config.getDuration("otel.metric.export.interval", Duration.ofMinutes(1));
  }

  /** Whether a signal goes to an https URL. */
  boolean secure() {
    String general = config.getString(OTLP + "endpoint", "");
    return signals.stream()
        .map(signal -> config.getString(OTLP + signal.label() + ".endpoint", general))
        .anyMatch(url -> url.toLowerCase(Locale.ROOT).startsWith("https:"));
  }
}
