package com.acme.quotes;

import io.r2dbc.spi.ConnectionFactory;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

@Service
public class Quotes {
  private final DatabaseClient database;
  private final ConnectionFactory connections;
  private final WebClient payments;

  Quotes(DatabaseClient database, ConnectionFactory connections, WebClient payments) {
    this.database = database;
    this.connections = connections;
    this.payments = payments;
  }

  public Mono<Long> available(long item) {
    return database
        .sql("select available from stock where id = :id")
        .bind("id", item)
        .mapValue(Long.class)
        .one();
  }

  @Transactional
  public Mono<Void> reserve(long item) {
    return database
        .sql("update stock set available = available - 1 where id = :id")
        .bind("id", item)
        .then();
  }

  @Transactional
  public Mono<String> checkOut(long item) {
    return available(item)
        .then(payments.get().uri("/charge/{item}", item).retrieve().bodyToMono(String.class));
  }

  /** It loses its connection if the format is unknown. */
  public Mono<String> export(String format) {
    return Mono.from(connections.create())
        .flatMap(
            connection ->
                Mono.from(connection.createStatement("select id from stock").execute())
                    .flatMap(rows -> Mono.from(rows.getRowsUpdated()))
                    .map(count -> render(count, format))
                    .flatMap(text -> Mono.from(connection.close()).thenReturn(text)));
  }

  private static String render(long count, String format) {
    if (!format.equals("csv")) {
      throw new IllegalArgumentException("no such format: " + format);
    }
    return "items\n" + count;
  }
}
