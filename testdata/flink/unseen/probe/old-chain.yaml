name: old-chain
description: Three stages on Flink 1.20, with fewer floating buffers.
flink-version: '1.20'
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 6s
  taskmanager.network.memory.floating-buffers-per-gate: 4
vertices:
- name: events
  parallelism: 2
  record-size: 408b
- name: parse
  parallelism: 2
  cost: 100us
  record-size: 300b
  selectivity: 0.7
  inputs:
  - {from: events, partition: hash}
- name: sink
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: parse, partition: hash, weights: [1, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
