package bench;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ThreadLocalRandom;

/** Eight threads that share four pooled connections to H2, and each time read and update a row. */
final class Database implements Workload {
  private static final int ROWS = 1000;

  private final HikariDataSource pool = new HikariDataSource();

  Database() throws SQLException {
    pool.setJdbcUrl("jdbc:h2:mem:bench");
    pool.setMaximumPoolSize(4);
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "create table stock(id int primary key, amount int) as select x, 0 from system_range(1, "
              + ROWS
              + ")");
    }
  }

  @Override
  public int threads() {
    return 8;
  }

  @Override
  public int step() throws SQLException {
    int id = ThreadLocalRandom.current().nextInt(ROWS) + 1;
    try (Connection connection = pool.getConnection();
        PreparedStatement read =
            connection.prepareStatement("select amount from stock where id=?");
        PreparedStatement write =
            connection.prepareStatement("update stock set amount=? where id=?")) {
      read.setInt(1, id);
      try (ResultSet row = read.executeQuery()) {
        row.next();
        write.setInt(1, row.getInt(1) + 1);
      }
      write.setInt(2, id);
      return write.executeUpdate();
    }
  }
}
