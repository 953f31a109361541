name: calm-state
description: A job at a third of its capacity, with state, sync and slow storage.
duration: 60s
cluster:
  storage:
    latency: 80ms
    bandwidth: 2mb/s
config:
  execution.checkpointing.interval: 4s
vertices:
- name: events
  parallelism: 2
  record-size: 208b
  rate: 900
- name: count
  parallelism: 2
  cost: 700us
  record-size: 100b
  state: 900kb
  sync: 250ms
  inputs:
  - {from: events, partition: hash, weights: [3, 2]}
- name: sink
  parallelism: 2
  cost: 150us
  state: 100kb
  inputs:
  - {from: count, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 100ms
