global:
  scrape_interval: 5s
  evaluation_interval: 5s

# compose.yml mounts both files at the paths they have in the repository.
rule_files:
  - ../../prometheus/holdup.rules.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: sample
    static_configs:
      - targets: ["sample:9477"]
