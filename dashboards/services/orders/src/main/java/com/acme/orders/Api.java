package com.acme.orders;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Api {
  private final StockRepository stock;
  private final Orders orders;
  private final Gateway gateway;
  private final Notifications notifications;
  private final Exports exports;

  Api(
      StockRepository stock,
      Orders orders,
      Gateway gateway,
      Notifications notifications,
      Exports exports) {
    this.stock = stock;
    this.orders = orders;
    this.gateway = gateway;
    this.notifications = notifications;
    this.exports = exports;
  }

  @GetMapping("/stock/{item}")
  long stock(@PathVariable long item) {
    return stock.findById(item).orElseThrow().available();
  }

  /** Open-in-view keeps the repository's connection until the request ends. */
  @GetMapping("/buy/{item}")
  void buy(@PathVariable long item) {
    long id = stock.findById(item).orElseThrow().id();
    gateway.charge(id);
  }

  @GetMapping("/reserve/{item}")
  void reserve(@PathVariable long item) {
    orders.reserve(item);
  }

  @GetMapping("/check-out/{item}")
  void checkOut(@PathVariable long item) {
    orders.checkOut(item);
  }

  @GetMapping("/cancel/{item}")
  void cancel(@PathVariable long item) {
    orders.cancel(item);
  }

  @GetMapping("/reviews/{item}")
  @Nullable String reviews(@PathVariable long item) {
    return gateway.reviews(item);
  }

  @GetMapping("/confirm/{item}")
  void confirm(@PathVariable long item) {
    notifications.confirm(item);
  }

  @GetMapping("/write-off/{item}")
  void writeOff(@PathVariable long item) {
    notifications.writeOff(item);
  }

  @GetMapping("/export/{format}")
  String export(@PathVariable String format) throws SQLException {
    return exports.export(format);
  }

  @ExceptionHandler
  @ResponseStatus(HttpStatus.SERVICE_UNAVAILABLE)
  String failed(Exception cause) {
    return cause.toString();
  }
}
