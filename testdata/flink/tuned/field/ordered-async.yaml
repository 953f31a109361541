description: Ordered asynchronous calls, two edges from the source.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, text: 500}
java: MoreJobs.orderedAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
