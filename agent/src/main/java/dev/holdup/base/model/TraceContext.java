package dev.holdup.base.model;

/** One of the application's spans, by its W3C ids in hex. */
public record TraceContext(String traceId, String spanId, boolean sampled) {}
