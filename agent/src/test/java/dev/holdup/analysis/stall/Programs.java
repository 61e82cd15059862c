package dev.holdup.analysis.stall;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.report.ReportJson;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.StringReader;
import org.h2.Driver;
import org.slf4j.Logger;
import org.slf4j.nop.NOPServiceProvider;

/** Starts this package's programs, and reads their reports. */
final class Programs {
  private Programs() {}

  static Launch launch(Class<?> program, String... arguments) {
    return Launch.brief(program, arguments)
        .libraryOf(HikariDataSource.class, Driver.class, Logger.class, NOPServiceProvider.class);
  }

  static Snapshot report(Child child) throws IOException {
    return ReportJson.read(new StringReader(child.get("/api/report")));
  }
}
