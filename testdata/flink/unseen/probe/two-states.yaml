name: two-states
description: Two vertices with state of different sizes, on slow storage, and a sync phase.
duration: 60s
cluster:
  storage:
    latency: 60ms
    bandwidth: 800kb/s
config:
  execution.checkpointing.interval: 6s
vertices:
- name: events
  parallelism: 3
  record-size: 500b
- name: dedupe
  parallelism: 3
  cost: 150us
  record-size: 500b
  selectivity: 0.8
  state: 300kb
  inputs:
  - {from: events, partition: hash}
- name: sum
  parallelism: 3
  cost: 1200us
  state: 1500kb
  sync: 150ms
  inputs:
  - {from: dedupe, partition: hash, weights: [1, 1, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 500ms
