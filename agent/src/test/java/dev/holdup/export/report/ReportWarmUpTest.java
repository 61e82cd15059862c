package dev.holdup.export.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;

class ReportWarmUpTest {
  /** The warm-up runs on a thread whose failure nobody hears of. */
  @Test
  void itsReportReadsAsOneWithNothingInIt() throws IOException {
    assertThat(ReportJson.read(new StringReader(ReportWarmUp.write())).locks()).isEmpty();
  }
}
