name: enrich-chain
description: Four stages on three TaskManagers, with a skewed bottleneck in the third.
duration: 60s
cluster:
  taskmanagers: 3
config:
  execution.checkpointing.interval: 6s
vertices:
- name: clicks
  parallelism: 3
  record-size: 420b
- name: parse
  parallelism: 3
  cost: 80us
  record-size: 640b
  inputs:
  - {from: clicks, partition: rebalance}
- name: enrich
  parallelism: 3
  cost: 1500us
  record-size: 150b
  inputs:
  - {from: parse, partition: hash, weights: [2, 3, 2]}
- name: sink
  parallelism: 3
  cost: 30us
  inputs:
  - {from: enrich, partition: hash}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 700ms
