package dev.holdup.dashboards;

import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;

/** The same service and scenes on virtual threads. It needs {@code JDK25_HOME}. */
class VirtualMvcServiceIT extends MvcServiceIT {
  @Override
  Launch launch(int port) {
    Path home = Jdks.home(25);
    return super.launch(port).javaHome(home).arguments("--spring.threads.virtual.enabled=true");
  }
}
