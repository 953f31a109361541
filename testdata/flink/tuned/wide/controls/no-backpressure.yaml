name: no-backpressure
description: As base, at a rate that leaves almost no data in flight.
duration: 20s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 2s
  execution.checkpointing.unaligned.enabled: true
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events, parallelism: 64, record-size: 2kb, rate: 1600}
- {name: count, parallelism: 64, cost: 20ms, inputs: [{from: events, partition: hash}]}
