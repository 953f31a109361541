description: A join of a lagging and a steady topic, then ordered asynchronous calls.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  clicks: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, text: 200}
  profiles: {rates: [15, 15, 15, 15], text: 900}
java: MoreJobs.joinThenAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
