name: large-buffers
description: As base, with buffers and records four times as large.
duration: 20s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 2s
  execution.checkpointing.unaligned.enabled: true
  taskmanager.memory.segment-size: 16kb
  taskmanager.memory.network.min: 256mb
  taskmanager.memory.network.max: 256mb
vertices:
- {name: events, parallelism: 64, record-size: 8kb}
- {name: count, parallelism: 64, cost: 20ms, inputs: [{from: events, partition: hash}]}
