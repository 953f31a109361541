description: A join of a lagging and a steady topic, whose results are filtered.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  views: {rates: [2000, 2000], backlog-seconds: 3600, text: 120}
  stock: {rates: [150, 150], text: 500, users: 3000}
java: UnseenJobs.stockJoin
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
