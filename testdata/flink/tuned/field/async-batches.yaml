description: Unordered asynchronous calls feed a sink that flushes at each checkpoint.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, text: 450}
java: MoreJobs.asyncBatches
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
