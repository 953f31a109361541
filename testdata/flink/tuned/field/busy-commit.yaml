description: A slow commit at the end of a backpressured job.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 600}
java: MoreJobs.busyCommit
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
