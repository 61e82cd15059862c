# The sample under the agent, with Prometheus, Alertmanager and Grafana. From the repository's root, after mvn package:
#   docker compose -f dashboards/deploy/compose/compose.yml up
# Ports are published on loopback only, because Grafana here asks for no login.
name: holdup

services:
  sample:
    image: eclipse-temurin:21-jre
    command: [java, -jar, /holdup/holdup-sample.jar]
    environment:
      JAVA_TOOL_OPTIONS: -javaagent:/holdup/holdup-agent.jar
      HOLDUP_HOST: 0.0.0.0
      HOLDUP_LEAK: 10s
      SERVER_ADDRESS: 0.0.0.0
      # Long enough for the slowest alert, and a leak slow enough to watch.
      SAMPLE_SCENE: ${SCENE:-leak}
      SAMPLE_SECONDS: 900
      SAMPLE_PACE: 15000
    volumes:
      - type: bind
        source: ../../../agent/target/holdup-agent.jar
        target: /holdup/holdup-agent.jar
        read_only: true
        bind: {create_host_path: false}
      - type: bind
        source: ../../../sample-app/target/holdup-sample.jar
        target: /holdup/holdup-sample.jar
        read_only: true
        bind: {create_host_path: false}
    ports:
      - 127.0.0.1:8080:8080

  prometheus:
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/holdup/deploy/compose/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --enable-feature=exemplar-storage
    volumes:
      - ./prometheus.yml:/holdup/deploy/compose/prometheus.yml:ro
      - ../../prometheus/holdup.rules.yml:/holdup/prometheus/holdup.rules.yml:ro
    ports:
      - 127.0.0.1:9090:9090

  alertmanager:
    image: prom/alertmanager:v0.28.1
    command:
      - --config.file=/holdup/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    volumes:
      - ../../alertmanager/alertmanager.yml:/holdup/alertmanager.yml:ro
    ports:
      - 127.0.0.1:9093:9093

  grafana:
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /holdup/grafana/holdup-overview.json
    volumes:
      - ./grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ../../grafana:/holdup/grafana:ro
    ports:
      - 127.0.0.1:3000:3000
