/** The one table of metrics that Prometheus, OTLP and the binder export. It uses no library. */
@NullMarked
package dev.holdup.export.instruments;

import org.jspecify.annotations.NullMarked;
