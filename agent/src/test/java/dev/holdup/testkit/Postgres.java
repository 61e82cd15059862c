package dev.holdup.testkit;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Debian's PostgreSQL on loopback, in a temporary folder, with the services' one table. */
public final class Postgres implements AutoCloseable {
  private static final String USER = "shop";

  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

  /** The server refuses to run as root. */
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path folder = Files.createTempDirectory("holdup-postgres");
  private final int port = Launch.freePort();

  public Postgres() throws Exception {
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    run("initdb", "--no-sync", "--auth=trust", "--username=" + USER);
    run("pg_ctl", "start", "--log=log", "--options=-F -h 127.0.0.1 -k '' -p " + port);
    eventually(() -> assertThatCode(() -> connect().close()).doesNotThrowAnyException());
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("create table stock (id bigint primary key, available bigint)");
      statement.execute("insert into stock select id, 1000000 from generate_series(1, 9) id");
    }
  }

  private void run(String program, String... arguments) throws IOException {
    assertThat(VERSIONS).as("where the package postgresql puts its servers").isDirectory();
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("runuser", "--user=postgres", "--"));
    }
    try (Stream<Path> versions = Files.list(VERSIONS)) {
      Path newest = versions.max(Comparator.naturalOrder()).orElseThrow();
      command.add(newest.resolve("bin").resolve(program).toString());
    }
    command.add("--pgdata=" + folder);
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(process.onExit().join().exitValue()).as("the exit status of %s", command).isZero();
  }

  /** Its address and database, as both kinds of URL end. */
  private String address() {
    return "127.0.0.1:" + port + "/postgres";
  }

  /** The arguments that point a Spring Boot service at it, through JDBC or R2DBC. */
  public String[] springArguments() {
    return new String[] {
      "--spring.datasource.url=jdbc:postgresql://" + address(),
      "--spring.datasource.username=" + USER,
      "--spring.r2dbc.url=r2dbc:postgresql://" + USER + '@' + address()
    };
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:postgresql://" + address(), USER, "");
  }

  /** Locks the row until the connection is closed. */
  public Connection lockRow(int id) throws SQLException {
    Connection connection = connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("select id from stock where id = " + id + " for update");
    }
    return connection;
  }

  @Override
  public void close() throws IOException {
    run("pg_ctl", "stop", "--mode=immediate");
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
