description: Windows that keep up feed a committer that blocks after each checkpoint.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [700, 700], items: 1500}
java: LaterJobs.windowCommit
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
