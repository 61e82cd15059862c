package dev.holdup.export.otlp;

import dev.holdup.base.model.Labelled;

/** What is sent, by the name that OpenTelemetry's settings and paths use. */
enum OtlpSignal implements Labelled {
  TRACES,
  METRICS
}
