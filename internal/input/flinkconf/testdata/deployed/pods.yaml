apiVersion: v1
kind: ConfigMap
metadata: {name: flink-env}
data:
  FLINK_PROPERTIES: |
    execution.checkpointing.interval: 2min
    execution.checkpointing.timeout: 5min
---
apiVersion: batch/v1
kind: Job
metadata: {name: orders}
spec:
  template:
    spec:
      containers:
      - name: main
        image: registry.example/flink:1.20.1
        args: [standalone-job, --job-classname, com.example.Orders, -Dexecution.checkpointing.min-pause=10s]
        envFrom: [{configMapRef: {name: flink-env}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: workers}
spec:
  template:
    spec:
      containers:
      - name: main
        image: registry.example/flink:1.20.1
        args: [taskmanager]
        env:
        - name: FLINK_PROPERTIES
          value: "taskmanager.numberOfTaskSlots: 2\ntaskmanager.network.memory.buffer-debloat.enabled: true"
