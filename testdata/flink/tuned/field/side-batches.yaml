description: A side output goes to a batching sink, and the rest through asynchronous calls.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 500, skew: 2}
java: MoreJobs.sideBatches
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
