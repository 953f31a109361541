description: Ordered asynchronous calls behind a hash edge with skewed keys.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [500, 500, 500, 500], backlog-seconds: 3600, skew: 3, users: 300}
java: LaterJobs.keyedAsync
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
