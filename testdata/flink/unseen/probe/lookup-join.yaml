name: lookup-join
description: A steady stream and a backlog meet in a join, in 64 KiB segments.
duration: 60s
cluster:
  taskmanagers: 3
config:
  execution.checkpointing.interval: 5s
  taskmanager.memory.segment-size: 64kb
vertices:
- name: prices
  parallelism: 1
  record-size: 120b
  rate: 500
- name: trades
  parallelism: 3
  record-size: 750b
- name: join
  parallelism: 3
  cost: 1300us
  record-size: 800b
  inputs:
  - {from: prices, partition: hash}
  - {from: trades, partition: hash, weights: [2, 2, 3]}
- name: sink
  parallelism: 3
  cost: 200us
  inputs:
  - {from: join, partition: forward}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
