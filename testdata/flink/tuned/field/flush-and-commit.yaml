description: One vertex sends full batches, and commits after each checkpoint.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 500}
java: MoreJobs.flushAndCommit
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
