rule_files: [../holdup.rules.yml]
evaluation_interval: 1m
tests:
  - name: lasting errors, overflow and lost spans warn
    interval: 1m
    input_series:
      - series: holdup_agent_errors_total{job="shop", instance="a", part="watchdog"}
        values: 0+1x60
      - series: holdup_agent_untracked_total{job="shop", instance="a", what="semaphores"}
        values: 0+9x60
      - series: holdup_agent_spans_dropped_total{job="shop", instance="a", reason="export"}
        values: 0+9x60
    alert_rule_test:
      - eval_time: 20m
        alertname: HoldupAgentDegraded
        exp_alerts:
          - exp_labels: {severity: warning, job: shop, instance: a, part: watchdog}
            exp_annotations:
              summary: The Holdup agent is missing data.
              description: The agent on a keeps failing in its watchdog. Read its lines in the JVM's log.
              runbook_url: dashboards/runbook.md#holdupagentdegraded
          - exp_labels: {severity: warning, job: shop, instance: a, what: semaphores}
            exp_annotations:
              summary: The Holdup agent is missing data.
              description: The agent on a keeps running out of room for semaphores. Read its lines in the JVM's log.
              runbook_url: dashboards/runbook.md#holdupagentdegraded
          - exp_labels: {severity: warning, job: shop, instance: a, reason: export}
            exp_annotations:
              summary: The Holdup agent is missing data.
              description: The agent on a keeps dropping spans (export). Read its lines in the JVM's log.
              runbook_url: dashboards/runbook.md#holdupagentdegraded

  - name: errors at start-up, one later error and rate-limited spans are quiet
    interval: 1m
    input_series:
      - series: holdup_agent_errors_total{job="shop", instance="a", part="transformer"}
        values: 3x60
      - series: holdup_agent_errors_total{job="shop", instance="a", part="recorder"}
        values: 0x4 1x55
      - series: holdup_agent_spans_dropped_total{job="shop", instance="a", reason="rate"}
        values: 0+900x60
    alert_rule_test:
      - {eval_time: 16m, alertname: HoldupAgentDegraded, exp_alerts: []}
      - {eval_time: 20m, alertname: HoldupAgentDegraded, exp_alerts: []}
