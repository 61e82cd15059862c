package dev.holdup.record.pools;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.mchange.v2.log.MLog;
import com.zaxxer.hikari.HikariDataSource;
import dev.holdup.testkit.Launch;
import io.agroal.api.AgroalDataSource;
import io.agroal.pool.DataSourceProvider;
import java.nio.file.Path;
import java.util.List;
import kotlin.Unit;
import kotlinx.coroutines.Job;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.pool2.ObjectPool;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.core5.pool.ConnPool;
import org.apache.http.HttpHost;
import org.apache.http.client.HttpClient;
import org.apache.tomcat.jdbc.pool.PoolProperties;
import org.apache.tomcat.util.threads.LimitLatch;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.h2.Driver;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.nop.NOPServiceProvider;
import org.springframework.util.ConcurrencyThrottleSupport;
import reactor.core.publisher.Mono;
import reactor.pool.Pool;

/** The oldest and the newest version of each library. docs/reference/coverage.md lists them. */
enum Versions {
  OLDEST,
  NEWEST;

  private static final Path LIBRARIES = Path.of(System.getProperty("test.libs"));

  Launch launch(Class<?> program, String... arguments) {
    Launch launch = Launch.brief(program, arguments);
    if (this == OLDEST) {
      launch.classPath(jar("HikariCP"), jar("tomcat-embed-logging-juli"));
      launch.libraryOf(
          ObjectPool.class,
          BasicDataSource.class,
          HttpHost.class,
          HttpClient.class,
          ConnPool.class,
          HttpRoute.class,
          Pool.class,
          Mono.class,
          ConcurrencyThrottleSupport.class,
          LimitLatch.class,
          Job.class,
          Unit.class,
          QueuedThreadPool.class,
          PoolProperties.class,
          AgroalDataSource.class,
          DataSourceProvider.class,
          DruidDataSource.class,
          ComboPooledDataSource.class,
          MLog.class);
    } else {
      launch.libraryOf(HikariDataSource.class).classPath(LIBRARIES.resolve("kotlin-stdlib.jar"));
      for (String name :
          List.of(
              "commons-pool2",
              "commons-dbcp2",
              "httpcore",
              "httpclient",
              "httpcore5",
              "httpclient5",
              "reactor-pool",
              "reactor-core",
              "spring-core",
              "tomcat-embed-core",
              "kotlinx-coroutines-core-jvm",
              "jetty-util",
              "tomcat-jdbc",
              "agroal-api",
              "agroal-pool",
              "druid",
              "c3p0",
              "mchange-commons-java")) {
        launch.classPath(jar(name));
      }
    }
    return launch
        .classPath(jar("commons-logging"))
        .libraryOf(Driver.class, Logger.class, NOPServiceProvider.class, Publisher.class);
  }

  private static Path jar(String name) {
    return LIBRARIES.resolve("pools/" + name + ".jar");
  }
}
