package shop;

import dev.holdup.junit.HoldupExtension;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** A request thread's work is a test's only while that test runs alone. */
@Isolated
@ExtendWith(HoldupExtension.class)
class ServerTest {
  private static final Tomcat SERVER = new Tomcat();

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    SERVER.setBaseDir(folder.toString());
    SERVER.setPort(0);
    SERVER.getConnector().setProperty("address", "127.0.0.1");
    Context context = SERVER.addContext("", null);
    Tomcat.addServlet(context, "orders", new Orders());
    context.addServletMappingDecoded("/*", "orders");
    SERVER.start();
  }

  @AfterAll
  static void stop() throws Exception {
    SERVER.stop();
  }

  @Test
  void request() throws IOException {
    URI.create("http://127.0.0.1:" + SERVER.getConnector().getLocalPort())
        .toURL()
        .openConnection(java.net.Proxy.NO_PROXY)
        .getInputStream()
        .close();
  }

  private static final class Orders extends HttpServlet {
    private final Semaphore permits = new Semaphore(2);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
      permits.acquireUninterruptibly(); // permit_leak in request
    }
  }
}
