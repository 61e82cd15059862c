package io.quarkus.agroal.runtime;

import io.agroal.api.AgroalDataSourceListener;

/** Stands in for the listener that Quarkus gives each pool, which alone has the pool's name. */
public final class AgroalEventLoggingListener implements AgroalDataSourceListener {
  private final String datasourceName;

  public AgroalEventLoggingListener(String name) {
    datasourceName = "Datasource '%s'".formatted(name);
  }

  @Override
  public String toString() {
    return datasourceName;
  }
}
