name: splitter
description: Each record becomes forty, in 16 KiB segments, across two TaskManagers.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 5s
  taskmanager.memory.segment-size: 16kb
vertices:
- name: batches
  parallelism: 2
  record-size: 6000b
- name: split
  parallelism: 2
  cost: 2ms
  record-size: 300b
  selectivity: 40
  inputs:
  - {from: batches, partition: rebalance}
- name: sink
  parallelism: 4
  cost: 1ms
  inputs:
  - {from: split, partition: hash, weights: [1, 2, 1, 1]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 500ms
