description: Unordered and then ordered asynchronous calls, of which the second limit the job.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600, 600, 600], backlog-seconds: 3600}
java: LaterJobs.twoAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
