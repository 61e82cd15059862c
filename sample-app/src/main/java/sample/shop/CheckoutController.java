package sample.shop;

import java.sql.SQLException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What it takes to pay for an order. */
@RestController
final class CheckoutController {
  private final PaymentClient payments;
  private final Replaceable<ShippingClient> shipping;
  private final Replaceable<TaxClient> tax;
  private final Replaceable<Coupons> coupons;
  private final Replaceable<Ledger> ledger;

  CheckoutController(
      PaymentClient payments,
      Replaceable<ShippingClient> shipping,
      Replaceable<TaxClient> tax,
      Replaceable<Coupons> coupons,
      Replaceable<Ledger> ledger) {
    this.coupons = coupons;
    this.payments = payments;
    this.shipping = shipping;
    this.tax = tax;
    this.ledger = ledger;
  }

  @PostMapping("/payments")
  String pay() throws InterruptedException {
    return payments.authorize();
  }

  @GetMapping("/shipping")
  String shipping() throws InterruptedException {
    return shipping.get().quote();
  }

  @GetMapping("/tax")
  String tax(@RequestParam String country) throws InterruptedException {
    return tax.get().rate(country);
  }

  @GetMapping("/coupons")
  int coupon(@RequestParam String code) throws SQLException {
    return coupons.get().discount(code);
  }

  @PostMapping("/transfers")
  long transfer(
      @RequestParam String from,
      @RequestParam String to,
      @RequestParam(defaultValue = "100") long cents)
      throws InterruptedException {
    return ledger.get().transfer(from, to, cents);
  }
}
