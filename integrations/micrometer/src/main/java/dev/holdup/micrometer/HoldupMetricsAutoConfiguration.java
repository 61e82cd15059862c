package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Adds {@link HoldupMetrics} to a Spring Boot application, which binds it to its registries. */
@AutoConfiguration
@ConditionalOnClass(MeterRegistry.class)
public class HoldupMetricsAutoConfiguration {
  @Bean
  @ConditionalOnMissingBean
  public HoldupMetrics holdupMetrics() {
    return new HoldupMetrics();
  }
}
