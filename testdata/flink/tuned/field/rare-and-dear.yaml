description: Two inputs, of which the rare one costs ten times as much, feed a slower vertex.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  clicks: {rates: [900, 900], backlog-seconds: 3600, text: 150}
  profiles: {rates: [40, 40], text: 1500}
java: LaterJobs.rareAndDear
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
