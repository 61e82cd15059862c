# Recording rules and alerts for the Holdup agent. Only severity=critical is meant to page.
#
# What keeps these rules from raising false alarms:
# - A page always rests on a finding of the agent, which judges each lock instance by itself.
# - Waits and refusals are read through the recorded series, which leave out signals.
# - An executor's queue is there to be used. Only that of the request threads has an alert.
# - An alert on a rate waits at least as long as the rate's window, so one spike, a restart or a
#   series that starts above zero never fires it.
# - No rule names the target's labels, so cluster, namespace and the like reach the alerts.
#
# Everything is one group, so that an alert sees what was recorded in the same evaluation. A window
# of 3m holds three samples at the OTLP exporter's default interval.
groups:
  - name: holdup
    rules:
      # A semaphore without a limit is a signal or a rate limiter: to wait or be refused there is
      # its purpose. The semaphores folded into "other" may include some.
      - record: instance_lock:holdup_signal:present
        expr: |
          group without () (holdup_waiters{kind=~"semaphore|pool"} unless holdup_permits_limit{lock!="other"})

      # The rest are recorded only while above zero, so a quiet lock costs nothing.
      # Seconds waited per second, which is the mean number of threads waiting.
      - record: instance_lock:holdup_wait_seconds:rate3m
        expr: |
          rate(holdup_wait_duration_seconds_sum[3m]) > 0 unless instance_lock:holdup_signal:present

      # An interrupted caller was cancelled, not refused.
      - record: instance_lock:holdup_refusals:rate3m
        expr: |
          sum without (reason) (rate(holdup_failures_total{reason=~"timeout|rejected"}[3m])) > 0
            unless instance_lock:holdup_signal:present

      - record: instance_lock:holdup_waiters:nonzero
        expr: |
          holdup_waiters > 0 unless instance_lock:holdup_signal:present

      # One name may cover limits and signals. With no permit out, its waiter is on a signal.
      - record: instance_lock:holdup_wait_oldest_seconds:nonzero
        expr: |
          holdup_wait_oldest_seconds > 0
            unless instance_lock:holdup_signal:present
            unless holdup_permits_used == 0

      - record: instance_lock:holdup_permits_used:ratio
        expr: |
          holdup_permits_used{lock!="other"} / (holdup_permits_limit > 0) > 0

      # The holder with more than half of a lock's blame, "other" included. Alerts name no lesser one.
      - record: instance_lock_holder:holdup_blame:majority
        expr: |
          rate(holdup_wait_blamed_seconds_total{holder!="other"}[3m])
            / ignoring (holder) group_left ()
          sum without (holder) (rate(holdup_wait_blamed_seconds_total[3m])) > 0.5

      # The locks that were in an incident in the last five minutes, even if their JVM has gone since.
      # increase() would miss a series' first incident, because the series starts above zero. So:
      # one was open, or the counter moved, or it moved while the scrapes failed, or it is new.
      # It is new only if an earlier scrape lacked it, and every scrape has holdup_agent_folded_names.
      # A Prometheus that starts, or comes back, therefore takes no old incident for a new one.
      - record: instance_lock_root:holdup_incident:recent5m
        expr: |
          group without () (
            max_over_time(holdup_stalled_waiters[5m]) > 0
              or changes(holdup_stall_seconds_total[5m]) > 0
              or last_over_time(holdup_stall_seconds_total[5m]) != last_over_time(holdup_stall_seconds_total[30m] offset 5m)
              or (
                count_over_time(holdup_stall_seconds_total[30m])
                    < ignoring (lock, kind, root) group_left () count_over_time(holdup_agent_folded_names[30m])
                  unless count_over_time(holdup_stall_seconds_total[30m] offset 5m)
              )
          )

      - alert: HoldupPermitLeak
        expr: |
          holdup_findings{type="permit_leak", confidence="confirmed"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A pool or a semaphore has a leak.
          description: >-
            {{ $labels.site }} on {{ $labels.instance }} {{ if eq $labels.kind "pool" }}borrowed from
            {{ $labels.lock }} and never closed or returned what it got{{ else }}acquired permits of
            {{ $labels.lock }} and never released them{{ end }}. Save the report and restart, then fix the line
            that the finding names.
          runbook_url: dashboards/runbook.md#holduppermitleak

      # A suspicion pages only if it explains the refusals: half the limit is overdue. One permit
      # that is kept on purpose never does, unless it is the only one. A rising floor is not overdue.
      - alert: HoldupPermitLeakRefusingCallers
        expr: |
          holdup_findings{type="permit_leak", confidence="suspected"} > 0
            and ignoring (type, confidence, site) instance_lock:holdup_refusals:rate3m
            and ignoring (type, confidence, site) (
              (holdup_permits_overdue > 1) >= holdup_permits_limit / 2
                or (holdup_permits_overdue > 0) >= holdup_permits_limit
            )
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: A pool or a semaphore refuses callers, probably because of a leak.
          description: >-
            {{ $labels.lock }} on {{ $labels.instance }} refuses callers, and {{ $labels.site }} has not
            {{ if eq $labels.kind "pool" }}closed or returned what it borrowed{{ else }}released the permits
            that it acquired{{ end }}. Save the report and restart, then check the line that the finding names.
          runbook_url: dashboards/runbook.md#holduppermitleakrefusingcallers

      - alert: HoldupPermitLeakSuspected
        expr: |
          holdup_findings{type="permit_leak", confidence="suspected"} > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A pool or a semaphore may have a leak.
          description: >-
            {{ $labels.site }} on {{ $labels.instance }} may be leaking {{ if eq $labels.kind "pool" }}what it
            borrows from{{ else }}permits of{{ end }} {{ $labels.lock }}. Check the line that the finding in the
            JVM's log names.
          runbook_url: dashboards/runbook.md#holduppermitleaksuspected

      # The trend is that of the leaked permits, because permits in use also rise with the load.
      # It must have risen three times and never fallen: one step is a stall, and a fall means
      # that permits do come back, or that the JVM restarted. The value is the seconds left.
      - alert: HoldupPermitsRunningOut
        expr: |
          (
            clamp_min(holdup_permits_limit - holdup_permits_leaked, 0)
              / (deriv(holdup_permits_leaked[30m]) > 0) < 2 * 3600
              and changes(holdup_permits_leaked[30m]) >= 3
              and resets(holdup_permits_leaked[30m]) == 0
          )
            * ignoring (site) group_right ()
          group without (type, confidence) (holdup_findings{type="permit_leak"} > 0)
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: At this pace a leak will empty a pool or a semaphore within two hours.
          description: >-
            {{ $labels.site }} keeps leaking {{ if eq $labels.kind "pool" }}what it borrows
            from{{ else }}permits of{{ end }} {{ $labels.lock }} on {{ $labels.instance }}, which will be empty
            in about {{ $value | humanizeDuration }}. Roll back or restart before then.
          runbook_url: dashboards/runbook.md#holduppermitsrunningout

      # "unless none" and not "and some": a folded name has findings but no gauges.
      - alert: HoldupPermitsAboveLimit
        expr: |
          holdup_findings{type="unmatched_release", kind="semaphore"} > 0
            unless ignoring (type, confidence, site) holdup_permits_excess == 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A semaphore has more permits than its limit.
          description: >-
            {{ $labels.site }} released permits of {{ $labels.lock }} on {{ $labels.instance }} that
            it had not acquired, so the limit no longer holds.
            Look for a release() that runs twice, or after a failed tryAcquire().
          runbook_url: dashboards/runbook.md#holduppermitsabovelimit

      # One alert for all the locks of a chain. It has no delay, since the agent has waited already.
      # The root is also its site, so that a page about the same method can inhibit it.
      - alert: HoldupStalled
        expr: |
          group without (lock, kind) (instance_lock_root:holdup_incident:recent5m)
        for: 0m
        labels:
          severity: warning
          site: "{{ $labels.root }}"
        annotations:
          summary: A stall has held up or refused callers.
          description: >-
            In the last five minutes, callers on {{ $labels.instance }} were held up at
            {{ range $i, $_ := printf "group by (lock) (instance_lock_root:holdup_incident:recent5m{job=%q, instance=%q, root=%q})"
            $labels.job $labels.instance $labels.root | query | sortByLabel "lock" }}{{ if $i }}, {{ end }}{{ .Labels.lock }}{{ end }}.
            The root is {{ $labels.root }}. The JVM's log has the incident, with its stack and its cause.
          runbook_url: dashboards/runbook.md#holdupstalled

      # Five waiters for each exhausted instance: a producer or two held back is the design.
      - alert: HoldupBulkheadSaturated
        expr: |
          instance_lock:holdup_waiters:nonzero{kind!="executor"} >= 5 * (holdup_permits_exhausted > 0)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A pool or a semaphore is fully in use, and callers keep waiting.
          description: >-
            {{ $value }} callers wait for {{ $labels.lock }} on {{ $labels.instance }}.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            They wait mostly behind {{ .Labels.holder }}.{{ end }}
            {{ if eq $labels.kind "pool" }}Look for a slow query, or a remote call made while a connection is
            held.{{ else }}Look for slow work done while a permit is held.{{ end }}
          runbook_url: dashboards/runbook.md#holdupbulkheadsaturated

      - alert: HoldupBulkheadRefusing
        expr: |
          (instance_lock:holdup_refusals:rate3m{kind=~"semaphore|pool"} > 0.1)
            / (instance_lock:holdup_refusals:rate3m + rate(holdup_acquisitions_total{kind=~"semaphore|pool"}[3m]))
            > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A semaphore or a pool refuses more than 5% of its callers.
          description: >-
            {{ $value | humanizePercentage }} of the attempts on {{ $labels.lock }} on
            {{ $labels.instance }} time out or are rejected.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            It is held mostly by {{ .Labels.holder }}.{{ end }}
            Check whether the holders slowed down or the load grew.
          runbook_url: dashboards/runbook.md#holdupbulkheadrefusing

      # Not "exhausted": at any moment a few threads of a full server are between two requests.
      - alert: HoldupRequestThreadsExhausted
        expr: |
          holdup_permits_used{kind="executor", lock=~"(tomcat|jetty):.*"} >= 0.95 * holdup_permits_limit
            and (instance_lock:holdup_waiters:nonzero or instance_lock:holdup_refusals:rate3m)
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: A server has no free request thread.
          description: >-
            {{ $value }} threads of {{ $labels.lock }} on {{ $labels.instance }} are busy, and
            requests queue or are refused.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            They are mostly in {{ .Labels.holder }}.{{ end }}
            Give the call that they wait for a timeout.
          runbook_url: dashboards/runbook.md#holduprequestthreadsexhausted

      - alert: HoldupDeadlock
        expr: |
          holdup_findings{type="deadlock", confidence="confirmed"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: Threads are deadlocked.
          description: >-
            Threads on {{ $labels.instance }} wait for each other in a cycle. One waits for
            {{ $labels.lock }} in {{ $labels.site }}.
            Save the report and restart.
          runbook_url: dashboards/runbook.md#holdupdeadlock

      - alert: HoldupLockAbandoned
        expr: |
          holdup_findings{type="lock_leak", confidence="confirmed"} > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A thread ended while it held a lock.
          description: >-
            {{ $labels.site }} locked {{ $labels.lock }} on {{ $labels.instance }}, and its thread
            ended without unlocking it.
            Restart, then unlock in a finally block.
          runbook_url: dashboards/runbook.md#holduplockabandoned

      # Also takes the deadlocks that the agent cannot confirm.
      - alert: HoldupLockStuck
        expr: |
          holdup_findings{type="long_hold"} > 0
            or holdup_findings{type="deadlock", confidence="suspected"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A lock, a permit or a connection that others need has been held for too long.
          description: >-
            Threads on {{ $labels.instance }} are stuck on {{ $labels.lock }}. The agent reports a
            {{ $labels.type }} at {{ $labels.site }}.
            The finding in the JVM's log shows where the holder is now.
          runbook_url: dashboards/runbook.md#holduplockstuck

      - alert: HoldupUnlockByNonOwner
        expr: |
          holdup_findings{type="unmatched_release", kind!="semaphore"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A thread unlocked or returned what it did not hold.
          description: >-
            {{ $labels.site }} on {{ $labels.instance }} {{ if eq $labels.kind "pool" }}returned to
            {{ $labels.lock }} what it had not borrowed, or had already returned{{ else }}unlocked
            {{ $labels.lock }} without holding it{{ end }}. Look for a call that runs twice, or after a failed
            attempt.
          runbook_url: dashboards/runbook.md#holdupunlockbynonowner

      - alert: HoldupWaiterStarving
        expr: |
          instance_lock:holdup_wait_oldest_seconds:nonzero{kind!="executor"} > 60
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A thread has waited minutes for a lock, a permit or a connection.
          description: >-
            Threads on {{ $labels.instance }} have waited up to {{ $value | humanizeDuration }} for
            {{ $labels.lock }}.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            They wait mostly behind {{ .Labels.holder }}.{{ end }}
            Find the holder in the report.
          runbook_url: dashboards/runbook.md#holdupwaiterstarving

      - alert: HoldupAllAttemptsFailing
        expr: |
          instance_lock:holdup_refusals:rate3m{kind!="executor"} > 1 and rate(holdup_acquisitions_total[3m]) == 0
        for: 3m
        labels:
          severity: warning
        annotations:
          summary: Every attempt to get a lock, a permit or a connection fails.
          description: >-
            {{ $value | printf "%.1f" }} attempts a second fail on {{ $labels.lock }} on
            {{ $labels.instance }}, and none succeeds.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            It is held mostly by {{ .Labels.holder }}.{{ end }}
            Find the holder in the report.
          runbook_url: dashboards/runbook.md#holdupallattemptsfailing

      # "other" adds up many locks, each of which may be fine.
      - alert: HoldupHeavyContention
        expr: |
          instance_lock:holdup_wait_seconds:rate3m{kind!~"semaphore|pool|executor", lock!="other"} > 5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: More than five threads on average wait for one lock.
          description: >-
            On average {{ $value | printf "%.0f" }} threads wait for {{ $labels.lock }} on
            {{ $labels.instance }}.
            {{- range printf "instance_lock_holder:holdup_blame:majority{job=%q, instance=%q, lock=%q, kind=%q}"
            $labels.job $labels.instance $labels.lock $labels.kind | query }}
            They wait mostly behind {{ .Labels.holder }}.{{ end }}
            Hold the lock for less time, or split it.
          runbook_url: dashboards/runbook.md#holdupheavycontention

      # The finding outlasts its last block by a minute, so a single block at start-up does not fire.
      - alert: HoldupEventLoopBlocked
        expr: |
          holdup_findings{type="event_loop_blocked"} > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Code blocks an event loop.
          description: >-
            {{ $labels.site }} blocks the event loops of {{ $labels.lock }} on {{ $labels.instance }}.
            Every connection of a blocked loop waits meanwhile.
            Move the blocking call off the loop.
          runbook_url: dashboards/runbook.md#holdupeventloopblocked

      - alert: HoldupLockOrder
        expr: |
          holdup_findings{type="lock_order"} > 0
        for: 5m
        labels:
          severity: info
        annotations:
          summary: Locks are taken in opposite orders.
          description: >-
            {{ $labels.site }} takes {{ $labels.lock }} on {{ $labels.instance }} in an order that
            other code reverses, which could deadlock.
            Use one order everywhere.
          runbook_url: dashboards/runbook.md#holduplockorder

      # Spans dropped by the rate limit are the design, not a fault.
      - alert: HoldupAgentDegraded
        expr: |
          rate(holdup_agent_errors_total[10m]) > 0
            or rate(holdup_agent_untracked_total[10m]) > 0
            or rate(holdup_agent_spans_dropped_total{reason!="rate"}[10m]) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The Holdup agent is missing data.
          description: >-
            The agent on {{ $labels.instance }} keeps
            {{ with $labels.part }}failing in its {{ . }}{{ end -}}
            {{ with $labels.what }}running out of room for {{ . }}{{ end -}}
            {{ with $labels.reason }}dropping spans ({{ . }}){{ end }}.
            Read its lines in the JVM's log.
          runbook_url: dashboards/runbook.md#holdupagentdegraded
