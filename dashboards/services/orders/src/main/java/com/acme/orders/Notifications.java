package com.acme.orders;

import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Notifications {
  private final StockRepository stock;
  private final Gateway gateway;

  Notifications(StockRepository stock, Gateway gateway) {
    this.stock = stock;
    this.gateway = gateway;
  }

  @Async("mailExecutor")
  public void confirm(long item) {
    gateway.mail(item);
  }

  @Async("auditExecutor")
  @Transactional
  public void writeOff(long item) {
    stock.findLockedById(item).orElseThrow().take();
  }
}
