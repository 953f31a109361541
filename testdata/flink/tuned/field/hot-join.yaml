description: A join with a hot key, whose two lagging inputs differ in cost and size.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  clicks: {rates: [1000, 1000], backlog-seconds: 3600, skew: 6, users: 200, text: 120}
  profiles: {rates: [200, 200], backlog-seconds: 3600, text: 900}
java: LaterJobs.hotJoin
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
