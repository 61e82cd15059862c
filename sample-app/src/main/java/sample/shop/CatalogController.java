package sample.shop;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What a visitor browses. */
@RestController
final class CatalogController {
  record Product(String name, int cents) {}

  private static final int LONGEST_POLL_SECONDS = 300;
  private static final List<Product> PRODUCTS =
      List.of(new Product("Padlock", 1290), new Product("Turnstile", 84_900));

  private final ReviewClient reviews;
  private final StockClient stock;
  private final PriceList prices;
  private final ExchangeRates rates;
  private final Quotes quotes;
  private final Galleries galleries;
  private final Suggestions suggestions;

  CatalogController(
      ReviewClient reviews,
      StockClient stock,
      PriceList prices,
      ExchangeRates rates,
      Quotes quotes,
      Galleries galleries,
      Suggestions suggestions) {
    this.reviews = reviews;
    this.stock = stock;
    this.prices = prices;
    this.rates = rates;
    this.quotes = quotes;
    this.galleries = galleries;
    this.suggestions = suggestions;
  }

  /** The fast endpoint: it needs nothing but a request thread. */
  @GetMapping("/products")
  List<Product> products() {
    return PRODUCTS;
  }

  /** A long poll. It keeps its thread for as long as asked, and holds no permit. */
  @GetMapping("/products/changes")
  List<Product> changes(@RequestParam int seconds) throws InterruptedException {
    Thread.sleep(1000L * Math.max(0, Math.min(seconds, LONGEST_POLL_SECONDS)));
    return List.of();
  }

  @GetMapping("/reviews")
  String reviews() {
    return reviews.latest();
  }

  @GetMapping("/stock")
  String stock() throws InterruptedException {
    return stock.level();
  }

  @GetMapping("/prices")
  String prices() {
    return prices.reload();
  }

  @GetMapping("/rates")
  String rates() {
    return rates.refresh();
  }

  @GetMapping("/quotes")
  String quotes() throws SQLException {
    return quotes.quote();
  }

  @GetMapping("/suggestions")
  String suggestions() {
    return suggestions.forVisitor();
  }

  @GetMapping("/galleries")
  String galleries() throws InterruptedException, ExecutionException {
    return galleries.show();
  }
}
