name: two-hops-48
description: Two shuffles at parallelism 48, over 4,608 channels. One subtask of the sink gets twice its share.
duration: 40s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 4s
  taskmanager.memory.segment-size: 4kb
vertices:
- {name: events, parallelism: 48, record-size: 2kb}
- {name: enrich, parallelism: 48, cost: 2ms, record-size: 1kb, inputs: [{from: events, partition: rebalance}]}
- name: sink
  parallelism: 48
  cost: 5ms
  inputs:
  - from: enrich
    partition: hash
    weights: [2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
