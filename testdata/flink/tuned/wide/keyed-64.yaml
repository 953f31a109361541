name: keyed-64
description: 64 sources feed 64 slow keyed subtasks, over 4,096 channels.
duration: 40s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 4s
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events, parallelism: 64, record-size: 2kb}
- {name: count, parallelism: 64, cost: 20ms, inputs: [{from: events, partition: hash}]}
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
