package programs.lifecycle;

import java.text.NumberFormat;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinPool;
import javax.net.ssl.SSLContext;
import programs.Stage;

/** Makes settings that the JDK reads once, long after the start, and tells what came of them. */
public final class OwnDefaults {
  private OwnDefaults() {}

  public static void main(String[] arguments) throws Exception {
    Stage.reach("started");
    System.setProperty("user.timezone", "Pacific/Chatham");
    System.setProperty("java.locale.providers", "SPI");
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "37");
    System.setProperty("jdk.tls.client.protocols", "TLSv1.2");
    System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
    Stage.reach(
        "settings",
        List.of(
            TimeZone.getDefault().getID(),
            NumberFormat.getAvailableLocales().length,
            ForkJoinPool.getCommonPoolParallelism(),
            List.of(SSLContext.getDefault().getDefaultSSLParameters().getProtocols())));
  }
}
