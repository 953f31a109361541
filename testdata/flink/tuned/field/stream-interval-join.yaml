description: An interval join of two topics that keep up, whose pairs go to a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [300, 300], users: 3000}
  payments: {rates: [200, 200], users: 3000, text: 100}
java: LaterJobs.streamIntervalJoin
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
