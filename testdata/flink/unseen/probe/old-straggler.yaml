name: old-straggler
description: A straggler on Flink 1.20, behind a steady source that outruns it.
flink-version: '1.20'
duration: 60s
cluster:
  taskmanagers: 3
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 3
  record-size: 608b
  rate: 4000
- name: lookup
  parallelism: 3
  cost: [600us, 1500us, 600us]
  record-size: 200b
  inputs:
  - {from: events, partition: hash}
- name: sink
  parallelism: 3
  cost: 50us
  inputs:
  - {from: lookup, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 500ms
  few:
    taskmanager.network.memory.buffers-per-channel: 1
    taskmanager.network.memory.floating-buffers-per-gate: 2
