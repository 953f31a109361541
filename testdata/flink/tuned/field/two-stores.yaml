description: One stream is written to a batching table and to a slower index.
config:
  parallelism.default: 3
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800, 800], backlog-seconds: 3600}
java: LaterJobs.twoStores
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
