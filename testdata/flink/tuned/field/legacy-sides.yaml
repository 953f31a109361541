description: A legacy source, a side output, and a sink in its own slot sharing group.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
slot-sharing-groups: 2
topics:
  orders: {rates: [1000], text: 300}
java: MoreJobs.legacySides
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
