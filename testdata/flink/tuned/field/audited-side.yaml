description: A side output of large records goes to its own slot sharing group.
slot-sharing-groups: 2
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [700, 700], backlog-seconds: 3600, text: 1200}
java: LaterJobs.auditedSide
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
