package dev.holdup.export.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class StackTextTest {
  @Test
  void theCallerThatHoldsIsShownBehindAnyNumberOfProxies() {
    String site = "com.acme.Gateway.charge(Gateway.java:22)";
    String holder = "com.acme.Orders.checkOut(Orders.java:40)";
    List<String> stack =
        List.of(
            "java.net.Socket.read",
            site,
            "org.aop.A.a",
            "org.aop.B.b",
            "org.aop.C.c",
            "com.acme.Gateway$$Proxy.charge",
            holder);
    assertThat(StackText.of(stack, StackText.withOwnCallers(stack, site), 2))
        .containsSubsequence("    at " + site, "    ... 3 more", "    at " + holder);
  }
}
