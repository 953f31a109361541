description: Partitions of uneven rates, one of which lags, feed a sink that sends full batches.
config:
  parallelism.default: 3
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [2500, 200, 300]}
java: LaterJobs.unevenBatches
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
