description: Broadcast rules are applied, and the matches go through unordered asynchronous calls.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [900, 900], backlog-seconds: 3600, text: 400}
  rules: {rates: [1]}
java: LaterJobs.rulesAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
