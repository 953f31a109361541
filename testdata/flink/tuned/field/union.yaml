description: Two topics, one steady and one lagging, are filtered, joined in a union and split by a side output.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  web: {rates: [1000, 1000], backlog-seconds: 3600, text: 150}
  shops: {rates: [150, 150], text: 900}
java: MoreJobs.union
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
