name: diamond
description: A filter and a flat-map read one source, and meet again in a slow vertex.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 2
  record-size: 600b
- name: filter
  parallelism: 2
  cost: 200us
  record-size: 900b
  selectivity: 0.3
  inputs:
  - {from: events, partition: rebalance}
- name: split
  parallelism: 2
  cost: 100us
  record-size: 350b
  selectivity: 2
  inputs:
  - {from: events, partition: hash}
- name: merge
  parallelism: 2
  cost: 700us
  inputs:
  - {from: filter, partition: hash}
  - {from: split, partition: hash, weights: [3, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
