# PromtoolIT fills in the query of each dashboard's annotation, with a step of one minute.
tests:
  - name: a first incident between two scrapes, and a second that only refuses callers
    interval: 1m
    input_series:
      - series: holdup_agent_build_info{job="shop", instance="a"}
        values: 1x20
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 40x4 50 110 120x8
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 0x15
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="tomcat:http", kind="executor", root="Orders.reserve"}
        values: _x5 40x15
    promql_expr_test:
      - expr: &query '$QUERY'
        eval_time: 4m
        exp_samples: []
      - expr: *query
        eval_time: 5m
        exp_samples: &marked [{labels: '{job="shop", instance="a", root="Orders.reserve"}', value: 1}]
      - {expr: *query, eval_time: 6m, exp_samples: []}
      - {expr: *query, eval_time: 9m, exp_samples: []}
      - {expr: *query, eval_time: 10m, exp_samples: *marked}
      - {expr: *query, eval_time: 11m, exp_samples: *marked}
      - {expr: *query, eval_time: 12m, exp_samples: *marked}
      - {expr: *query, eval_time: 13m, exp_samples: []}

  - name: a JVM that is killed within the step
    interval: 15s
    input_series:
      - series: holdup_agent_build_info{job="shop", instance="a"}
        values: 1x17 stale
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x17 6 stale
    promql_expr_test:
      - {expr: *query, eval_time: 4m, exp_samples: []}
      - {expr: *query, eval_time: 5m, exp_samples: *marked}
      - {expr: *query, eval_time: 6m, exp_samples: []}

  - name: an old incident at the first scrape and after a gap
    interval: 1m
    input_series:
      - series: holdup_agent_build_info{job="shop", instance="a"}
        values: _x5 1x2 stale _x6 1x5
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 40x2 stale _x6 40x5
    promql_expr_test:
      - {expr: *query, eval_time: 5m, exp_samples: []}
      - {expr: *query, eval_time: 6m, exp_samples: []}
      - {expr: *query, eval_time: 8m, exp_samples: []}
      - {expr: *query, eval_time: 15m, exp_samples: []}
      - {expr: *query, eval_time: 16m, exp_samples: []}

  - name: an open incident at the first scrape
    interval: 1m
    input_series:
      - series: holdup_agent_build_info{job="shop", instance="a"}
        values: _x5 1
      - series: holdup_stall_seconds_total{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 20
      - series: holdup_stalled_waiters{job="shop", instance="a", lock="hikari:orders", kind="pool", root="Orders.reserve"}
        values: _x5 134
    promql_expr_test:
      - {expr: *query, eval_time: 5m, exp_samples: *marked}
