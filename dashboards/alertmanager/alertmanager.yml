# Routing and inhibition for the alerts in holdup.rules.yml. Give the two receivers your integrations,
# or copy the route for "Holdup.*" and the inhibit rules into the configuration that you have.
#
# A label that no alert has, such as cluster outside Kubernetes, makes no difference here.
route:
  receiver: tickets
  routes:
    - matchers: ['alertname=~"Holdup.*"']
      receiver: tickets
      # Not by instance: a bad deploy or a slow database fires the same alert on every JVM.
      group_by: [alertname, cluster, namespace, job, lock, root]
      group_wait: 30s
      group_interval: 5m
      routes:
        - matchers: ['severity="critical"']
          receiver: pager
        # A deadlock or a leak is an incident before it pages. This leaves the page time to inhibit it,
        # and must stay below the five minutes for which HoldupStalled fires.
        - matchers: ['alertname="HoldupStalled"']
          group_wait: 3m

inhibit_rules:
  # A page silences the warnings about the same lock in the same JVM.
  - source_matchers: ['alertname=~"Holdup.*"', 'severity="critical"']
    target_matchers: ['alertname=~"Holdup.*"', 'severity!="critical"']
    equal: [cluster, namespace, job, instance, lock]
  # An incident may span several locks, so it is silenced by a page about its root.
  - source_matchers: ['alertname=~"Holdup.*"', 'severity="critical"']
    target_matchers: ['alertname="HoldupStalled"']
    equal: [cluster, namespace, job, instance, site]
  # A loop that stays blocked is an incident, whose alert begins sooner and ends later than the finding's.
  - source_matchers: ['alertname="HoldupStalled"']
    target_matchers: ['alertname="HoldupEventLoopBlocked"']
    equal: [cluster, namespace, job, instance, site]

receivers:
  - name: pager
  - name: tickets
