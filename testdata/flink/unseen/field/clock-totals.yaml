description: Windows by the clock keep up, and fire across an edge into a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [700, 700], items: 5000, text: 150}
java: UnseenJobs.clockTotals
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
