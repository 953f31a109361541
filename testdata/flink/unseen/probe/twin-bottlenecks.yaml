name: twin-bottlenecks
description: Two stages are almost equally slow, and their parallelisms differ.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 1
  record-size: 508b
- name: score
  parallelism: 4
  cost: 1900us
  record-size: 400b
  inputs:
  - {from: events, partition: rebalance}
- name: store
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: score, partition: hash}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 500ms
