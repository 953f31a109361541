description: A side output is slowed, and then united with the main stream again.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600, 600, 600], backlog-seconds: 3600}
java: LaterJobs.slowSideJoin
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
