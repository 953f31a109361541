name: savepoints
description: Savepoints are taken under backpressure, between the periodic checkpoints.
duration: 60s
config:
  execution.checkpointing.interval: 5s
savepoints: [{at: 17s}, {at: 28s}, {at: 39s}, {at: 50s}]
vertices:
- name: events
  parallelism: 2
  record-size: 208b
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: events, partition: hash, weights: [2, 3]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
