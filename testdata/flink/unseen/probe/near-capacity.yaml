name: near-capacity
description: A steady source loads the hot subtask to nine tenths, and its snapshots block.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 4s
vertices:
- name: events
  parallelism: 2
  record-size: 308b
  rate: 1300
- name: count
  parallelism: 2
  cost: 1ms
  record-size: 120b
  sync: 350ms
  inputs:
  - {from: events, partition: hash, weights: [2, 1]}
- name: sink
  parallelism: 1
  cost: 200us
  sync: 120ms
  inputs:
  - {from: count, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 200ms
