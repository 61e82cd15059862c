package sample.shop;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.stereotype.Service;

/** Keeps a connection while it waits for a price, whose task needs a lock, held across a call. */
@Service
final class Quotes implements AutoCloseable {
  private final HikariDataSource pool = new HikariDataSource();
  private final ExecutorService pricing = Executors.newFixedThreadPool(8);
  private final ReentrantLock tokenLock = new ReentrantLock(true);
  private final Gateway gateway;

  Quotes(Gateway gateway) {
    this.gateway = gateway;
    pool.setJdbcUrl("jdbc:h2:mem:quotes");
    pool.setPoolName("quotes");
    pool.setMaximumPoolSize(4);
  }

  String quote() throws SQLException {
    try (Connection connection = pool.getConnection()) {
      String price = CompletableFuture.supplyAsync(this::price, pricing).join();
      return connection.getCatalog() + ": " + price;
    }
  }

  private String price() {
    tokenLock.lock();
    try {
      return gateway.call("/token");
    } finally {
      tokenLock.unlock();
    }
  }

  @Override
  public void close() {
    pricing.shutdownNow();
    pool.close();
  }
}
