name: half-width
description: As base, at parallelism 32.
duration: 20s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 2s
  execution.checkpointing.unaligned.enabled: true
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events, parallelism: 32, record-size: 2kb}
- {name: count, parallelism: 32, cost: 20ms, inputs: [{from: events, partition: hash}]}
