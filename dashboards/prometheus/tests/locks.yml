rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: a deadlock pages
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="deadlock", confidence="confirmed", site="Cache.load"}
        values: 1x60
    alert_rule_test:
      - eval_time: 1m
        alertname: HoldupDeadlock
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock, type: deadlock, confidence: confirmed, site: Cache.load}
            exp_annotations:
              summary: Threads are deadlocked.
              description: Threads on a wait for each other in a cycle. One waits for Cache.lock in Cache.load. Save the report and restart.
              runbook_url: dashboards/runbook.md#holdupdeadlock
      - {eval_time: 10m, alertname: HoldupLockStuck, exp_alerts: []}
      - {eval_time: 10m, alertname: HoldupLockOrder, exp_alerts: []}

  - name: a deadlock that rests on an estimate only warns
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="deadlock", confidence="suspected", site="Client.call"}
        values: 1x60
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupDeadlock, exp_alerts: []}
      - eval_time: 10m
        alertname: HoldupLockStuck
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: deadlock, confidence: suspected, site: Client.call}
            exp_annotations:
              summary: A lock, a permit or a connection that others need has been held for too long.
              description: Threads on a are stuck on Client.permits. The agent reports a deadlock at Client.call. The finding in the JVM's log shows where the holder is now.
              runbook_url: dashboards/runbook.md#holduplockstuck

  - name: opposite orders never page
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="lock_order", confidence="suspected", site="Cache.load"}
        values: 1x60
    alert_rule_test:
      - eval_time: 5m
        alertname: HoldupLockOrder
        exp_alerts:
          - exp_labels: {severity: info, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock, type: lock_order, confidence: suspected, site: Cache.load}
            exp_annotations:
              summary: Locks are taken in opposite orders.
              description: Cache.load takes Cache.lock on a in an order that other code reverses, which could deadlock. Use one order everywhere.
              runbook_url: dashboards/runbook.md#holduplockorder
      - {eval_time: 50m, alertname: HoldupDeadlock, exp_alerts: []}
      - {eval_time: 50m, alertname: HoldupLockStuck, exp_alerts: []}

  - name: an abandoned lock pages
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="lock_leak", confidence="confirmed", site="Cache.load"}
        values: 1x60
    alert_rule_test:
      - eval_time: 1m
        alertname: HoldupLockAbandoned
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock, type: lock_leak, confidence: confirmed, site: Cache.load}
            exp_annotations:
              summary: A thread ended while it held a lock.
              description: Cache.load locked Cache.lock on a, and its thread ended without unlocking it. Restart, then unlock in a finally block.
              runbook_url: dashboards/runbook.md#holduplockabandoned

  - name: a lock that is closed for good, with nobody waiting, is quiet
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Node.gate", kind="write_lock", type="lock_leak", confidence="suspected", site="Node.stop"}
        values: 1x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupLockAbandoned, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupLockStuck, exp_alerts: []}

  - name: a long hold only warns
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="long_hold", confidence="suspected", site="Cache.load"}
        values: 1x60
    alert_rule_test:
      - eval_time: 2m
        alertname: HoldupLockStuck
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock, type: long_hold, confidence: suspected, site: Cache.load}
            exp_annotations:
              summary: A lock, a permit or a connection that others need has been held for too long.
              description: Threads on a are stuck on Cache.lock. The agent reports a long_hold at Cache.load. The finding in the JVM's log shows where the holder is now.
              runbook_url: dashboards/runbook.md#holduplockstuck
      - {eval_time: 30m, alertname: HoldupLockAbandoned, exp_alerts: []}

  - name: a long hold that ends is quiet
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="long_hold", confidence="suspected", site="Cache.load"}
        values: 1 1 stale
    alert_rule_test:
      - {eval_time: 2m, alertname: HoldupLockStuck, exp_alerts: []}

  - name: an unlock by a non-owner warns
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="unmatched_release", confidence="confirmed", site="Cache.load"}
        values: 1x60
    alert_rule_test:
      - eval_time: 2m
        alertname: HoldupUnlockByNonOwner
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock, type: unmatched_release, confidence: confirmed, site: Cache.load}
            exp_annotations:
              summary: A thread unlocked or returned what it did not hold.
              description: Cache.load on a unlocked Cache.lock without holding it. Look for a call that runs twice, or after a failed attempt.
              runbook_url: dashboards/runbook.md#holdupunlockbynonowner
      - {eval_time: 10m, alertname: HoldupPermitsAboveLimit, exp_alerts: []}

  - name: findings that turned inactive read zero
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="deadlock", confidence="confirmed", site="Cache.load"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="lock_leak", confidence="confirmed", site="Cache.load"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="long_hold", confidence="suspected", site="Cache.load"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="lock_order", confidence="suspected", site="Cache.load"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", type="unmatched_release", confidence="confirmed", site="Cache.load"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="deadlock", confidence="suspected", site="Client.call"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 15m, alertname: HoldupDeadlock, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupLockAbandoned, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupLockStuck, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupLockOrder, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupUnlockByNonOwner, exp_alerts: []}

  - name: a waiter starves
    interval: 1m
    input_series:
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: 0+60x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", holder="Cache.load"}
        values: 0+60x60
    alert_rule_test:
      - {eval_time: 3m, alertname: HoldupWaiterStarving, exp_alerts: []}
      - eval_time: 4m
        alertname: HoldupWaiterStarving
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock}
            exp_annotations:
              summary: A thread has waited minutes for a lock, a permit or a connection.
              description: Threads on a have waited up to 4m 0s for Cache.lock. They wait mostly behind Cache.load. Find the holder in the report.
              runbook_url: dashboards/runbook.md#holdupwaiterstarving

  - name: a queue that moves is not starvation
    interval: 1m
    input_series:
      - series: holdup_wait_oldest_seconds{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: 20x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupWaiterStarving, exp_alerts: []}

  - name: every tryLock fails
    interval: 1m
    input_series:
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: 9x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", reason="timeout"}
        values: 0+300x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", holder="Cache.load"}
        values: 0+60x60
    alert_rule_test:
      - eval_time: 10m
        alertname: HoldupAllAttemptsFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock}
            exp_annotations:
              summary: Every attempt to get a lock, a permit or a connection fails.
              description: 5.0 attempts a second fail on Cache.lock on a, and none succeeds. It is held mostly by Cache.load. Find the holder in the report.
              runbook_url: dashboards/runbook.md#holdupallattemptsfailing

  - name: tryLock skips work that another thread is doing
    interval: 1m
    input_series:
      - series: holdup_acquisitions_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: 0+1x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", reason="rejected"}
        values: 0+6000x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupAllAttemptsFailing, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupBulkheadRefusing, exp_alerts: []}

  - name: twelve threads wait on average
    interval: 1m
    input_series:
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: 0+720x60
      - series: holdup_wait_blamed_seconds_total{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock", holder="Cache.load"}
        values: 0+720x60
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupHeavyContention, exp_alerts: []}
      - eval_time: 15m
        alertname: HoldupHeavyContention
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Cache.lock, kind: reentrant_lock}
            exp_annotations:
              summary: More than five threads on average wait for one lock.
              description: On average 12 threads wait for Cache.lock on a. They wait mostly behind Cache.load. Hold the lock for less time, or split it.
              runbook_url: dashboards/runbook.md#holdupheavycontention

  - name: a series that appears with its total, then one huge wait, is not contention
    interval: 1m
    input_series:
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="Cache.lock", kind="reentrant_lock"}
        values: _x5 90000+6x9 190000+6x40
    alert_rule_test:
      - {eval_time: 16m, alertname: HoldupHeavyContention, exp_alerts: []}
      - {eval_time: 25m, alertname: HoldupHeavyContention, exp_alerts: []}

  - name: the sum of the folded locks is not contention
    interval: 1m
    input_series:
      - series: holdup_wait_duration_seconds_sum{job="shop", instance="a", lock="other", kind="reentrant_lock"}
        values: 0+720x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupHeavyContention, exp_alerts: []}
