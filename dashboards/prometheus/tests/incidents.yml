rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: a first incident of 40 s and a second, scraped every 15 s
    interval: 15s
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x120
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x41 6 21 36 40x35 47 62 77 80x30
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x41 90 134 134 0x35 9 9 9 0x30
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - eval_time: 11m
        alertname: HoldupStalled
        exp_alerts: &stalled
          - exp_labels: {severity: warning, job: shop, instance: a, root: Orders.reserve, site: Orders.reserve}
            exp_annotations:
              summary: A stall has held up or refused callers.
              description: In the last five minutes, callers on a were held up at hikari:orders. The root is Orders.reserve. The JVM's log has the incident, with its stack and its cause.
              runbook_url: dashboards/runbook.md#holdupstalled
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 17m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 21m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 25m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 27m, alertname: HoldupStalled, exp_alerts: []}

  - name: a first incident of 40 s and a second, scraped every 30 s, that only refuse callers
    interval: 30s
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x60
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x21 20 40x18 60 80x18
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x21 0x39
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 17m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 21m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 25m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 27m, alertname: HoldupStalled, exp_alerts: []}

  - name: a first incident of 40 s and a second, each between two scrapes a minute apart
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x60
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x11 40x9 80x39
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x11 0x49
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 16m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 20m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 21m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 25m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 26m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 45m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 60m, alertname: HoldupStalled, exp_alerts: []}

  - name: an incident between a JVM's first two scrapes
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: _x10 0x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x11 40x19
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 16m, alertname: HoldupStalled, exp_alerts: []}

  - name: an incident that is open at a JVM's only scrape
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: _x10 0 stale
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 20 stale
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 134 stale
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 14m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 16m, alertname: HoldupStalled, exp_alerts: []}

  - name: an incident that refuses callers from before a JVM's first scrape
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: _x10 0x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 20 40x19
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 0x20
    alert_rule_test:
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 17m, alertname: HoldupStalled, exp_alerts: []}

  - name: the alert outlives a JVM that is killed, and its successor does not repeat it
    interval: 15s
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x41 stale _x3 0x200
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x41 6 stale
    alert_rule_test:
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 16m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 44m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 50m, alertname: HoldupStalled, exp_alerts: []}

  - name: a successor's incident counts, though its counter is lower
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x30
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: 300x9 stale _x4 40x15
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 14m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 19m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 21m, alertname: HoldupStalled, exp_alerts: []}

  - name: a first incident that made the scrapes fail for ten minutes
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x9 stale _x9 0x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x20 600x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 20m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 24m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 26m, alertname: HoldupStalled, exp_alerts: []}

  - name: a later incident that made the scrapes fail for ten minutes
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x9 stale _x9 0x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: 40x9 stale _x9 640x20
    alert_rule_test:
      - {eval_time: 19m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 20m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 24m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 26m, alertname: HoldupStalled, exp_alerts: []}

  - name: a new Prometheus does not replay an old incident
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: _x10 0x50
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 40x50
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x10 0x50
    alert_rule_test:
      - {eval_time: 10m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 11m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 15m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 16m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 40m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 45m, alertname: HoldupStalled, exp_alerts: []}

  - name: nor does one that was down, or could not scrape, for 2, 10, 32 or 60 minutes
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x9 _x2 0x7 stale _x9 0x9 _x32 0x7 _x60 0x10
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _ 40x8 _x2 40x7 stale _x9 40x9 _x32 40x7 _x60 40x10
    alert_rule_test:
      - {eval_time: 1m, alertname: HoldupStalled, exp_alerts: *stalled}
      - {eval_time: 12m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 13m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 17m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 30m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 31m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 35m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 72m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 73m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 75m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 77m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 140m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 141m, alertname: HoldupStalled, exp_alerts: []}
      - {eval_time: 145m, alertname: HoldupStalled, exp_alerts: []}

  - name: a chain is one alert, and another root is another
    interval: 1m
    input_series:
      - series: holdup_agent_folded_names{job="shop", instance="a"}
        values: 0x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 40x15
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="tomcat:http", kind="executor", root="Orders.reserve"}
        values: _x5 40x15
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="Cache.lock", kind="read_lock", root="Cache.load"}
        values: _x5 9x15
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="Cache.lock", kind="write_lock", root="Cache.load"}
        values: _x5 9x15
    alert_rule_test:
      - eval_time: 5m
        alertname: HoldupStalled
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, root: Orders.reserve, site: Orders.reserve}
            exp_annotations:
              summary: A stall has held up or refused callers.
              description: In the last five minutes, callers on a were held up at hikari:orders, tomcat:http. The root is Orders.reserve. The JVM's log has the incident, with its stack and its cause.
              runbook_url: dashboards/runbook.md#holdupstalled
          - exp_labels: {severity: warning, job: shop, instance: a, root: Cache.load, site: Cache.load}
            exp_annotations:
              summary: A stall has held up or refused callers.
              description: In the last five minutes, callers on a were held up at Cache.lock. The root is Cache.load. The JVM's log has the incident, with its stack and its cause.
              runbook_url: dashboards/runbook.md#holdupstalled
