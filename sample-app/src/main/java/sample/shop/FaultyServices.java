package sample.shop;

import java.util.concurrent.Executor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The services whose bugs leave lasting damage. */
@Configuration(proxyBeanMethods = false)
class FaultyServices {
  @Bean
  Replaceable<ShippingClient> shipping(Gateway gateway) {
    return new Replaceable<>(() -> new ShippingClient(gateway));
  }

  @Bean
  Replaceable<TaxClient> tax(Gateway gateway) {
    return new Replaceable<>(() -> new TaxClient(gateway));
  }

  @Bean
  Replaceable<Coupons> coupons() {
    return new Replaceable<>(Coupons::new, Coupons::close);
  }

  @Bean
  Replaceable<OrderExporter> orders(Gateway gateway, Executor workers) {
    return new Replaceable<>(() -> new OrderExporter(gateway, workers));
  }

  @Bean
  Replaceable<Ledger> ledger(Gateway gateway) {
    return new Replaceable<>(() -> new Ledger(gateway));
  }
}
