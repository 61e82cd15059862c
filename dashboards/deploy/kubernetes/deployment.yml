# An application whose image knows nothing of Holdup: an init container copies the agent in.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: my-service
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: my-service
  template:
    metadata:
      labels:
        app.kubernetes.io/name: my-service
        holdup: enabled
    spec:
      volumes:
        - name: holdup
          emptyDir: {}
      initContainers:
        - name: holdup
          image: holdup-agent:0.2.0
          # -f, because the volume outlives a restart of the pod's containers.
          command: [cp, -f, /holdup-agent.jar, /holdup/holdup-agent.jar]
          volumeMounts:
            - name: holdup
              mountPath: /holdup
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 32Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
      containers:
        - name: app
          image: my-service:1.0.0
          env:
            # This replaces any value that the image sets: repeat its flags here.
            # With any agent, -XX:ArchiveClassesAtExit and -XX:+AutoCreateSharedArchive stop the JVM,
            # and an AOT cache is dropped unless it was trained with --add-modules java.instrument.
            - name: JAVA_TOOL_OPTIONS
              value: -javaagent:/holdup/holdup-agent.jar
            # Opens /metrics to the cluster. The page and the report then need a token.
            - name: HOLDUP_HOST
              value: 0.0.0.0
            # Set here, so that a Service named "holdup" cannot inject its own HOLDUP_PORT.
            - name: HOLDUP_PORT
              value: "9477"
          ports:
            - name: holdup
              containerPort: 9477
          volumeMounts:
            - name: holdup
              mountPath: /holdup
              readOnly: true
