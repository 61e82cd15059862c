# An image that only carries the agent. From the repository's root, after mvn package:
#   docker build -t holdup-agent:0.2.0 -f dashboards/deploy/kubernetes/Dockerfile agent/target
FROM busybox:1.37
COPY --chmod=0444 holdup-agent.jar /holdup-agent.jar
USER 65534
