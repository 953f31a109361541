image: {repository: flink, tag: 1.19.1-java17}
taskmanager:
  replicas: 4
  numberOfTaskSlots: 2
global:
  flinkConfiguration:
    execution.checkpointing.interval: 10 minutes
    execution.checkpointing.timeout: 20 minutes
orders:
  job: {parallelism: 8, upgradeMode: last-state}
  flinkConfiguration:
    execution:
      checkpointing:
        interval: 1min
    state.backend.incremental: "true"
