description: Event-time windows over a backlog, a slow lookup, and a FileSink.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [500, 500], backlog-seconds: 3600, items: 3000}
java: LaterJobs.windowFiles
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
