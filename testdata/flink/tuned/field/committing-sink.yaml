description: A two-phase sink under backpressure, whose slow committer is chained to its writer.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 350}
java: MoreJobs.committingSink
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
