package dev.holdup.base.config;

import dev.holdup.base.model.Labelled;

/** How findings are logged. */
public enum LogFormat implements Labelled {
  TEXT,
  JSON,
  OFF
}
