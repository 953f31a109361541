name: base
description: keyed-64 with unaligned checkpoints, shorter.
duration: 20s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 2s
  execution.checkpointing.unaligned.enabled: true
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events, parallelism: 64, record-size: 2kb}
- {name: count, parallelism: 64, cost: 20ms, inputs: [{from: events, partition: hash}]}
