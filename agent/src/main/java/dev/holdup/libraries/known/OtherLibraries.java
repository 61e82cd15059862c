package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.COMMON;
import static dev.holdup.libraries.Library.Trait.DISPATCHER;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.SESSION;
import static dev.holdup.libraries.Library.Trait.SIGNAL;
import static dev.holdup.libraries.Library.Trait.TIMER;
import static dev.holdup.libraries.Library.Trait.WRAPPER;

import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;

/** The libraries that have no pool or executor to watch, and that only show up in stacks. */
public final class OtherLibraries {
  private OtherLibraries() {}

  public static Library library() {
    return new Library()
        .with(DISPATCHER, "io.reactivex.", "rx.", "com.google.common.util.concurrent.")
        .with(
            WRAPPER,
            "org.junit.jupiter.api.",
            "org.assertj.",
            "org.aspectj.",
            "net.sf.cglib.",
            "javassist.util.proxy.",
            "com.google.inject.internal.",
            "org.jboss.weld.",
            "io.quarkus.arc.",
            "io.micronaut.aop.")
        .with(
            POOL_CLIENT,
            "io.lettuce.core.support.",
            "org.hibernate.",
            "org.apache.ibatis.",
            "org.mybatis.",
            "org.jooq.",
            "org.jdbi.")
        .with(
            SESSION,
            "org.hibernate.",
            "org.eclipse.persistence.",
            "org.apache.ibatis.",
            "org.jdbi.")
        .with(TIMER, "org.quartz.core.JobRunShell.", "io.quarkus.scheduler.")
        .with(SIGNAL, "org.apache.activemq.artemis.core.io.buffer.TimedBuffer.")
        .with(
            COMMON,
            "org.apache.",
            "org.eclipse.",
            "org.jboss.",
            "org.glassfish.",
            "org.codehaus.",
            "org.slf4j.",
            "org.junit.",
            "org.gradle.",
            "worker.org.gradle.",
            "com.intellij.",
            "com.google.common.",
            "com.fasterxml.",
            "com.amazonaws.",
            "software.amazon.",
            "tools.jackson.",
            "ch.qos.logback.",
            "io.netty.",
            "io.grpc.",
            "io.vertx.",
            "io.undertow.",
            "io.quarkus.",
            "io.micronaut.",
            "io.micrometer.",
            "io.opentelemetry.",
            "jakarta.",
            "javax.",
            "okio.",
            "scala.",
            "groovy.",
            "clojure.")
        .clientOf(
            Peer.DATABASE,
            "org.postgresql.",
            "com.mysql.",
            "org.mariadb.",
            "oracle.jdbc.",
            "oracle.net.",
            "com.microsoft.sqlserver.",
            "com.ibm.db2.",
            "org.h2.",
            "org.hsqldb.",
            "org.sqlite.",
            "com.mongodb.",
            "com.datastax.")
        .clientOf(Peer.REDIS, "io.lettuce.", "org.redisson.")
        .clientOf(Peer.KAFKA, "org.apache.kafka.clients.")
        .clientOf(Peer.GRPC, "io.grpc.stub.")
        .clientOf(Peer.HTTP, "okhttp3.", "feign.", "retrofit2.");
  }
}
