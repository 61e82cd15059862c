rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: request threads that stay exhausted have one alert, with the method
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 200x60
      - series: holdup_permits_used{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 200x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 1x60
      - series: holdup_waiters{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 100x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 0+60x60
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 0+6000x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor"}
        values: 5x60
      - series: holdup_failures_total{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor", reason="rejected"}
        values: 0+600x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="tomcat:http-nio-8080", kind="executor", holder="Gateway.call"}
        values: 0+6000x60
    alert_rule_test:
      - {eval_time: 2m, alertname: HoldupRequestThreadsExhausted, exp_alerts: []}
      - eval_time: 5m
        alertname: HoldupRequestThreadsExhausted
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: "tomcat:http-nio-8080", kind: executor}
            exp_annotations:
              summary: A server has no free request thread.
              description: 200 threads of tomcat:http-nio-8080 on a are busy, and requests queue or are refused. They are mostly in Gateway.call. Give the call that they wait for a timeout.
              runbook_url: dashboards/runbook.md#holduprequestthreadsexhausted
      - {eval_time: 30m, alertname: HoldupBulkheadSaturated, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupHeavyContention, exp_alerts: []}

  - name: a background executor with a backlog has none
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 200x60
      - series: holdup_permits_used{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 200x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 1x60
      - series: holdup_waiters{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 100x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 0+60x60
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 0+6000x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Importer.workers", kind="executor"}
        values: 5x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Importer.workers", kind="executor", reason="rejected"}
        values: 0+600x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Importer.workers", kind="executor", holder="Gateway.call"}
        values: 0+6000x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupRequestThreadsExhausted, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadSaturated, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupHeavyContention, exp_alerts: []}

  - name: a burst of requests is not exhaustion
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="jetty:qtp", kind="executor"}
        values: 200x60
      - series: holdup_permits_used{job="shop", instance="a", lock="jetty:qtp", kind="executor"}
        values: 20x9 200 200 20x50
      - series: holdup_waiters{job="shop", instance="a", lock="jetty:qtp", kind="executor"}
        values: 0x9 80 80 0x50
    alert_rule_test:
      - {eval_time: 11m, alertname: HoldupRequestThreadsExhausted, exp_alerts: []}
      - {eval_time: 14m, alertname: HoldupRequestThreadsExhausted, exp_alerts: []}

  - name: a pool has a semaphore's alerts
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 10x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 1x60
      - series: holdup_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 27x60
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 0+1620x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 0+540x60
      - series: holdup_failures_total{job="shop", instance="a", lock="hikari:orders", kind="pool", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - eval_time: 10m
        alertname: HoldupBulkheadSaturated
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: "hikari:orders", kind: pool}
            exp_annotations:
              summary: A pool or a semaphore is fully in use, and callers keep waiting.
              description: 27 callers wait for hikari:orders on a. Look for a slow query, or a remote call made while a connection is held.
              runbook_url: dashboards/runbook.md#holdupbulkheadsaturated
      - eval_time: 10m
        alertname: HoldupBulkheadRefusing
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: "hikari:orders", kind: pool}
            exp_annotations:
              summary: A semaphore or a pool refuses more than 5% of its callers.
              description: 10% of the attempts on hikari:orders on a time out or are rejected. Check whether the holders slowed down or the load grew.
              runbook_url: dashboards/runbook.md#holdupbulkheadrefusing
      - {eval_time: 30m, alertname: HoldupHeavyContention, exp_alerts: []}

  - name: an event loop that is blocked again and again warns
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="reactor-http-nio", kind="executor", type="event_loop_blocked", confidence="suspected", site="Prices.quote"}
        values: 1x10 0x10
    alert_rule_test:
      - eval_time: 2m
        alertname: HoldupEventLoopBlocked
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: reactor-http-nio, kind: executor, type: event_loop_blocked, confidence: suspected, site: Prices.quote}
            exp_annotations:
              summary: Code blocks an event loop.
              description: Prices.quote blocks the event loops of reactor-http-nio on a. Every connection of a blocked loop waits meanwhile. Move the blocking call off the loop.
              runbook_url: dashboards/runbook.md#holdupeventloopblocked
      - {eval_time: 5m, alertname: HoldupLockStuck, exp_alerts: []}
      - {eval_time: 12m, alertname: HoldupEventLoopBlocked, exp_alerts: []}

  - name: one block at start-up is quiet
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="reactor-http-nio", kind="executor", type="event_loop_blocked", confidence="suspected", site="Prices.quote"}
        values: 1 1 0x10
    alert_rule_test:
      - {eval_time: 1m, alertname: HoldupEventLoopBlocked, exp_alerts: []}
      - {eval_time: 2m, alertname: HoldupEventLoopBlocked, exp_alerts: []}
