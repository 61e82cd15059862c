package dev.holdup.state.threads;

/** A monitor as the JVM's management interface names it, which keeps no object alive. */
public record MonitorId(String type, int hash) {
  public static MonitorId of(Object monitor) {
    return new MonitorId(monitor.getClass().getName(), System.identityHashCode(monitor));
  }
}
