name: debloated
description: Debloating is on from the start, in front of two stages.
duration: 60s
config:
  execution.checkpointing.interval: 5s
  taskmanager.network.memory.buffer-debloat.enabled: true
vertices:
- name: events
  parallelism: 3
  record-size: 158b
- name: parse
  parallelism: 3
  cost: 60us
  record-size: 200b
  inputs:
  - {from: events, partition: rebalance}
- name: count
  parallelism: 3
  cost: 900us
  inputs:
  - {from: parse, partition: hash, weights: [3, 2, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  short-target:
    taskmanager.network.memory.buffer-debloat.target: 400ms
