name: far-storage
description: Slow storage with state, across two TaskManagers.
duration: 60s
cluster:
  taskmanagers: 2
  storage:
    latency: 150ms
    bandwidth: 700kb/s
config:
  execution.checkpointing.interval: 6s
vertices:
- name: events
  parallelism: 4
  record-size: 308b
- name: count
  parallelism: 4
  cost: 1200us
  state: 2mb
  inputs:
  - {from: events, partition: hash, weights: [2, 1, 1, 1]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
