package com.acme.orders;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Stock {
  @Id private long id;
  private long available;

  public long id() {
    return id;
  }

  public long available() {
    return available;
  }

  public void take() {
    available--;
  }
}
