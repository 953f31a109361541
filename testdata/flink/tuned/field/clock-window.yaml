description: Windows by the clock fire into a batching sink.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [700, 700], items: 6000}
java: MoreJobs.clockWindow
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
