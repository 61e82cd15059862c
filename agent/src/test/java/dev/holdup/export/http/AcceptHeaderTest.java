package dev.holdup.export.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptHeaderTest {
  /** OM stands for OpenMetrics' type. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                 | false
          */*                                                                | false
          text/html, image/gif, *; q=.2, */*; q=.2                           | false
          application/json                                                   | false
          OM                                                                 | true
          Application/OpenMetrics-Text; Version="1.0.0"                      | true
          OM, text/plain                                                     | true
          OM;version=0.0.1,text/plain;version=0.0.4;q=0.5,*/*;q=0.1          | true
          OM;version=1.0.0;q=0.6,text/plain;version=1.0.0;q=0.4,*/*;q=0.2    | true
          OM;version=1.0.0;q=0.4,text/plain;version=0.0.4;q=0.5,*/*;q=0.2    | false
          OM;version=2.0.0,text/plain;q=0.5                                  | false
          OM;q=0                                                             | false
          OM ; Q=0.000, */*                                                  | false
          OM;q=0.5, */*                                                      | false
          OM;q=many                                                          | false
          text/plain;q=0, */*;q=0.1                                          | true
          text/*;q=0.1, application/*                                        | true
          text/html;note="a\\", OM;b=", text/plain;q=0.1                     | false
          """)
  void theFormatWithTheHigherWeightWins(String accept, boolean openMetrics) {
    AcceptHeader preferences =
        new AcceptHeader(accept.replace("OM", "application/openmetrics-text"));
    assertThat(preferences.openMetrics()).isEqualTo(openMetrics);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                        | false
          br                        | false
          not-gzip                  | false
          GZIP                      | true
          x-gzip                    | true
          *                         | true
          br, gzip;q=0.5            | true
          gzip;q=0, *               | false
          gzip; Q=0.0               | false
          gzip;q=0.5, identity      | false
          """)
  void gzipIsSentOnlyWhereItIsPreferred(String acceptEncoding, boolean gzip) {
    assertThat(new AcceptHeader(acceptEncoding).gzip()).isEqualTo(gzip);
  }
}
