description: A slow lookup under backpressure, and a committer that blocks for half of the interval.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800], backlog-seconds: 3600}
java: LaterJobs.writerAndCommit
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
