package sample.shop;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Looks coupons up in a database, and loses a connection for each code that is not there. */
final class Coupons implements AutoCloseable {
  private final HikariDataSource pool = new HikariDataSource();

  Coupons() {
    pool.setJdbcUrl(
        "jdbc:h2:mem:shop;INIT=create table if not exists coupon(code, percent) as values ('WELCOME', 10)");
    pool.setPoolName("coupons");
    pool.setMaximumPoolSize(10);
    pool.setConnectionTimeout(1000);
  }

  int discount(String code) throws SQLException {
    try {
      Connection connection = pool.getConnection(); // BUG: an unknown code skips the close
      int percent = percent(connection, code);
      connection.close();
      return percent;
    } catch (SQLTransientConnectionException noneFree) {
      throw new BusyException("coupon lookups");
    }
  }

  private static int percent(Connection connection, String code) throws SQLException {
    try (PreparedStatement query =
        connection.prepareStatement("select percent from coupon where code = ?")) {
      query.setString(1, code);
      try (ResultSet row = query.executeQuery()) {
        if (!row.next()) {
          throw new ResponseStatusException(HttpStatus.NOT_FOUND, "No such coupon");
        }
        return row.getInt(1);
      }
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
