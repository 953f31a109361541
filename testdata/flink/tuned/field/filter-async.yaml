description: A filter and ordered asynchronous calls are chained to the source, and a slow keyed vertex follows.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [4000, 4000], backlog-seconds: 3600}
java: LaterJobs.filterAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
