package com.acme.orders;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.stereotype.Service;

@Service
public class Exports {
  private final DataSource source;

  Exports(DataSource source) {
    this.source = source;
  }

  /** It loses its connection if the format is unknown. */
  public String export(String format) throws SQLException {
    Connection connection = source.getConnection();
    if (!format.equals("csv")) {
      throw new IllegalArgumentException("no such format: " + format);
    }
    ResultSet rows = connection.createStatement().executeQuery("select sum(available) from stock");
    String text = rows.next() ? rows.getString(1) : "";
    connection.close();
    return text;
  }
}
