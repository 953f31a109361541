description: Sliding windows that keep up, and fire across an edge into a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [500, 500], items: 5000, text: 300}
java: MoreJobs.sliding
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
