name: slow-bucket
description: Much of an upload is the storage's latency.
duration: 60s
cluster:
  storage:
    latency: 250ms
    bandwidth: 1mb/s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 2
  record-size: 258b
- name: count
  parallelism: 2
  cost: 800us
  state: 600kb
  inputs:
  - {from: events, partition: hash, weights: [3, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
