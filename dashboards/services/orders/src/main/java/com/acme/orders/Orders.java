package com.acme.orders;

import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {
  private final StockRepository stock;
  private final Gateway gateway;

  Orders(StockRepository stock, Gateway gateway) {
    this.stock = stock;
    this.gateway = gateway;
  }

  @Transactional
  public void reserve(long item) {
    stock.findLockedById(item).orElseThrow().take();
  }

  @Transactional
  public void checkOut(long item) {
    gateway.charge(stock.findById(item).orElseThrow().id());
  }

  @Transactional
  public void cancel(long item) {
    gateway.refund(stock.findById(item).orElseThrow().id());
  }

  @Scheduled(fixedDelay = 2000)
  @Transactional(readOnly = true)
  public void takeInventory() {
    stock.count();
  }
}
