rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: a confirmed leak pages with no refusal, and a restart ends it
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="confirmed", site="Client.call"}
        values: 1x9 stale
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 0m, alertname: HoldupPermitLeak, exp_alerts: []}
      - eval_time: 1m
        alertname: HoldupPermitLeak
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: permit_leak, confidence: confirmed, site: Client.call}
            exp_annotations:
              summary: A pool or a semaphore has a leak.
              description: Client.call on a acquired permits of Client.permits and never released them. Save the report and restart, then fix the line that the finding names.
              runbook_url: dashboards/runbook.md#holduppermitleak
      - {eval_time: 10m, alertname: HoldupPermitLeak, exp_alerts: []}

  - name: findings that turned inactive read zero
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="confirmed", site="Client.call"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 0x60
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="unmatched_release", confidence="confirmed", site="Client.call"}
        values: 0x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+600x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1x60
    alert_rule_test:
      - {eval_time: 15m, alertname: HoldupPermitLeak, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupPermitLeakSuspected, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupPermitsRunningOut, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupPermitsAboveLimit, exp_alerts: []}

  - name: a suspected leak with no refusal only warns
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 9m, alertname: HoldupPermitLeakSuspected, exp_alerts: []}
      - eval_time: 10m
        alertname: HoldupPermitLeakSuspected
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: permit_leak, confidence: suspected, site: Client.call}
            exp_annotations:
              summary: A pool or a semaphore may have a leak.
              description: Client.call on a may be leaking permits of Client.permits. Check the line that the finding in the JVM's log names.
              runbook_url: dashboards/runbook.md#holduppermitleaksuspected
      - {eval_time: 30m, alertname: HoldupPermitLeak, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: a suspected leak pages once callers keep being refused
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 10x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="rejected"}
        values: 0x5 1+1x54
    alert_rule_test:
      - {eval_time: 8m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}
      - eval_time: 9m
        alertname: HoldupPermitLeakRefusingCallers
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: permit_leak, confidence: suspected, site: Client.call}
            exp_annotations:
              summary: A pool or a semaphore refuses callers, probably because of a leak.
              description: Client.permits on a refuses callers, and Client.call has not released the permits that it acquired. Save the report and restart, then check the line that the finding names.
              runbook_url: dashboards/runbook.md#holduppermitleakrefusingcallers

  - name: a rising floor alone does not page, however many callers are refused
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="rejected"}
        values: 0+60x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: less than half the limit does not explain the refusals
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="hikari:orders", kind="pool", type="permit_leak", confidence="suspected", site="Events.listen"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 10x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 4x60
      - series: holdup_failures_total{job="shop", instance="a", lock="hikari:orders", kind="pool", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: one kept connection does not page, even in a pool of two
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="hikari:orders", kind="pool", type="permit_leak", confidence="suspected", site="Events.listen"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 2x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 1x60
      - series: holdup_failures_total{job="shop", instance="a", lock="hikari:orders", kind="pool", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - {eval_time: 30m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: the only connection does
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="hikari:orders", kind="pool", type="permit_leak", confidence="suspected", site="Events.listen"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 1x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="hikari:orders", kind="pool"}
        values: 1x60
      - series: holdup_failures_total{job="shop", instance="a", lock="hikari:orders", kind="pool", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - eval_time: 30m
        alertname: HoldupPermitLeakRefusingCallers
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: "hikari:orders", kind: pool, type: permit_leak, confidence: suspected, site: Events.listen}
            exp_annotations:
              summary: A pool or a semaphore refuses callers, probably because of a leak.
              description: hikari:orders on a refuses callers, and Events.listen has not closed or returned what it borrowed. Save the report and restart, then check the line that the finding names.
              runbook_url: dashboards/runbook.md#holduppermitleakrefusingcallers

  - name: labels of the target and of the OTLP route reach the page
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", namespace="prod", otel_scope_name="holdup", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore", namespace="prod", otel_scope_name="holdup"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore", namespace="prod", otel_scope_name="holdup"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore", namespace="prod", otel_scope_name="holdup"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", namespace="prod", otel_scope_name="holdup", reason="timeout"}
        values: 0+60x60
    alert_rule_test:
      - eval_time: 5m
        alertname: HoldupPermitLeakRefusingCallers
        exp_alerts:
          - exp_labels: {severity: critical, job: shop, instance: a, lock: Client.permits, kind: semaphore, namespace: prod, otel_scope_name: holdup, type: permit_leak, confidence: suspected, site: Client.call}
            exp_annotations:
              summary: A pool or a semaphore refuses callers, probably because of a leak.
              description: Client.permits on a refuses callers, and Client.call has not released the permits that it acquired. Save the report and restart, then check the line that the finding names.
              runbook_url: dashboards/runbook.md#holduppermitleakrefusingcallers

  - name: one spike of refusals does not page
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0x4 900x55
    alert_rule_test:
      - {eval_time: 7m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}
      - {eval_time: 8m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}
      - {eval_time: 9m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: interrupts, and refusals on another lock or JVM, do not page
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_permits_overdue{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Client.permits", kind="semaphore", reason="interrupted"}
        values: 0+600x60
      - series: holdup_permits_limit{job="shop", instance="b", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="b", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="b", lock="Client.permits", kind="semaphore", reason="timeout"}
        values: 0+600x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Mail.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Mail.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_failures_total{job="shop", instance="a", lock="Mail.permits", kind="semaphore", reason="timeout"}
        values: 0+600x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupPermitLeakRefusingCallers, exp_alerts: []}

  - name: a steady leak warns while most permits are left
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 100x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1x60
    alert_rule_test:
      - {eval_time: 4m, alertname: HoldupPermitsRunningOut, exp_alerts: []}
      - eval_time: 10m
        alertname: HoldupPermitsRunningOut
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore, site: Client.call}
            exp_annotations:
              summary: At this pace a leak will empty a pool or a semaphore within two hours.
              description: Client.call keeps leaking permits of Client.permits on a, which will be empty in about 1h 30m 0s. Roll back or restart before then.
              runbook_url: dashboards/runbook.md#holduppermitsrunningout

  - name: a leak that needs days to matter is no trend
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 10000x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1x60
    alert_rule_test:
      - {eval_time: 40m, alertname: HoldupPermitsRunningOut, exp_alerts: []}

  - name: rising load is no trend, even beside one old leak
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 100x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_used{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 10+2x45
      - series: holdup_permits_available{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 90-2x45
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1x60
    alert_rule_test:
      - {eval_time: 20m, alertname: HoldupPermitsRunningOut, exp_alerts: []}
      - {eval_time: 40m, alertname: HoldupPermitsRunningOut, exp_alerts: []}

  - name: one stall is no trend
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: _x10 1x50
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x9 12x50
    alert_rule_test:
      - {eval_time: 13m, alertname: HoldupPermitsRunningOut, exp_alerts: []}
      - {eval_time: 20m, alertname: HoldupPermitsRunningOut, exp_alerts: []}

  - name: long holds that do end are no trend
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 1 3 2 5 7 6 9 11 10 13 15 14 17
    alert_rule_test:
      - {eval_time: 12m, alertname: HoldupPermitsRunningOut, exp_alerts: []}

  - name: a restart ends the trend
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="permit_leak", confidence="suspected", site="Client.call"}
        values: 1x60
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x60
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_leaked{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0+1x15 0 1x40
    alert_rule_test:
      - {eval_time: 17m, alertname: HoldupPermitsRunningOut, exp_alerts: []}

  - name: surplus permits warn until they are gone, though the finding stays
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="unmatched_release", confidence="confirmed", site="Client.call"}
        values: 1x60
      - series: holdup_permits_excess{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 3x9 0x50
    alert_rule_test:
      - eval_time: 2m
        alertname: HoldupPermitsAboveLimit
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: unmatched_release, confidence: confirmed, site: Client.call}
            exp_annotations:
              summary: A semaphore has more permits than its limit.
              description: Client.call released permits of Client.permits on a that it had not acquired, so the limit no longer holds. Look for a release() that runs twice, or after a failed tryAcquire().
              runbook_url: dashboards/runbook.md#holduppermitsabovelimit
      - {eval_time: 5m, alertname: HoldupUnlockByNonOwner, exp_alerts: []}
      - {eval_time: 10m, alertname: HoldupPermitsAboveLimit, exp_alerts: []}

  - name: surplus permits warn under a name that was folded
    interval: 1m
    input_series:
      - series: holdup_findings{job="shop", instance="a", lock="Client.permits", kind="semaphore", type="unmatched_release", confidence="confirmed", site="Client.call"}
        values: 1x60
      - series: holdup_permits_excess{job="shop", instance="a", lock="other", kind="semaphore"}
        values: 3x60
    alert_rule_test:
      - eval_time: 2m
        alertname: HoldupPermitsAboveLimit
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, lock: Client.permits, kind: semaphore, type: unmatched_release, confidence: confirmed, site: Client.call}
            exp_annotations:
              summary: A semaphore has more permits than its limit.
              description: Client.call released permits of Client.permits on a that it had not acquired, so the limit no longer holds. Look for a release() that runs twice, or after a failed tryAcquire().
              runbook_url: dashboards/runbook.md#holduppermitsabovelimit

  - name: a raised limit is no surplus
    interval: 1m
    input_series:
      - series: holdup_permits_limit{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x4 40x55
      - series: holdup_waiters{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
      - series: holdup_permits_available{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 20x4 40x55
      - series: holdup_permits_excess{job="shop", instance="a", lock="Client.permits", kind="semaphore"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupPermitsAboveLimit, exp_alerts: []}
