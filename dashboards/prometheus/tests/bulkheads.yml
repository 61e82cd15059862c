rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: a standing queue names the holder with the most blame
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 180x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="Client.call"}
        values: 0+600x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="Client.ping"}
        values: 9000+6x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="other"}
        values: 0+500x60
    alert_rule_test:
      - {eval_time: 4m, alertname: HoldupBulkheadSaturated, exp_alerts: []}
      - eval_time: 5m
        alertname: HoldupBulkheadSaturated
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore}
            exp_annotations:
              summary: A pool or a semaphore is fully in use, and callers keep waiting.
              description: 180 callers wait for Client.permits on a. They wait mostly behind Client.call. Look for slow work done while a permit is held.
              runbook_url: dashboards/runbook.md#holdupbulkheadsaturated

  - name: a holder with less than half of the blame is not named
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 180x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="Client.ping"}
        values: 0+20x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="other"}
        values: 0+900x60
    alert_rule_test:
      - eval_time: 5m
        alertname: HoldupBulkheadSaturated
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore}
            exp_annotations:
              summary: A pool or a semaphore is fully in use, and callers keep waiting.
              description: 180 callers wait for Client.permits on a. Look for slow work done while a permit is held.
              runbook_url: dashboards/runbook.md#holdupbulkheadsaturated

  - name: a producer that is held back is not saturation
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupBulkheadSaturated, exp_alerts: []}

  - name: many instances under one name, each with one waiter, are not saturation
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 400x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 40x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 40x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupBulkheadSaturated, exp_alerts: []}

  - name: timeouts and rejections count together
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+5640x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+180x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="rejected"}
        values: 0+180x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", holder="Client.call"}
        values: 0+18x60
    alert_rule_test:
      - eval_time: 10m
        alertname: HoldupBulkheadRefusing
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore}
            exp_annotations:
              summary: A semaphore or a pool refuses more than 5% of its callers.
              description: 6% of the attempts on Client.permits on a time out or are rejected. It is held mostly by Client.call. Check whether the holders slowed down or the load grew.
              runbook_url: dashboards/runbook.md#holdupbulkheadrefusing
      - {eval_time: 10m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}

  - name: a small share of refusals is quiet
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+6000x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupBulkheadRefusing, exp_alerts: []}

  - name: a large share of almost no traffic is quiet
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+1x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupBulkheadRefusing, exp_alerts: []}

  - name: a counter that starts high and then restarts is quiet
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: _x5 700x9 0x40
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: _x5 90000x9 0x40
    alert_rule_test:
      - {eval_time: 11m, alertname: HoldupBulkheadRefusing, exp_alerts: []}
      - {eval_time: 11m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 21m, alertname: HoldupBulkheadRefusing, exp_alerts: []}
      - {eval_time: 21m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}

  - name: nobody gets in
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 500x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="rejected"}
        values: 0+600x60
    alert_rule_test:
      - eval_time: 10m
        alertname: HoldupAllAttemptsFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore}
            exp_annotations:
              summary: Every attempt to get a lock, a permit or a connection fails.
              description: 10.0 attempts a second fail on Client.permits on a, and none succeeds. Find the holder in the report.
              runbook_url: dashboards/runbook.md#holdupallattemptsfailing

  - name: consumers idle or poll on a signal
    interval: 1m
    input_series:
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 32x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 600+60x60
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1200x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 5x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+600x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadSaturated, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupHeavyContention, exp_alerts: []}

  - name: a rate limiter refuses callers
    interval: 1m
    input_series:
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+600x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="rejected"}
        values: 0+6000x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}

  - name: folded semaphores may be signals
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 32x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 1x60
      - series: holdup_permits_used{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 5x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 600+60x60
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 5x60
      - series: holdup_failures_total{job="shop", instance="a", lock="other", kind="semaphore", reason="timeout"}
        values: 0+600x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadSaturated, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}

  - name: a signal shares its name with an idle limit
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 8x60
      - series: holdup_permits_used{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 600+60x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadSaturated, exp_alerts: []}

  - name: a large request starves while small ones pass
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
      - series: holdup_permits_used{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 12x60
      - series: holdup_permits_exhausted{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+60x60
    alert_rule_test:
      - eval_time: 4m
        alertname: HoldupWaiterStarving
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore}
            exp_annotations:
              summary: A thread has waited minutes for a lock, a permit or a connection.
              description: Threads on a have waited up to 4m 0s for Client.permits. Find the holder in the report.
              runbook_url: dashboards/runbook.md#holdupwaiterstarving
