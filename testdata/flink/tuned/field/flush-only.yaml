description: A job that keeps up, whose sink sends only at checkpoints.
config:
  parallelism.default: 3
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [400, 400, 400]}
java: LaterJobs.flushOnly
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
