name: skewed-join
description: A backlog and a steady stream, skewed in opposite ways, meet in a join.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 5s
vertices:
- name: orders
  parallelism: 2
  record-size: 308b
- name: refunds
  parallelism: 2
  record-size: 308b
  rate: 400
- name: join
  parallelism: 2
  cost: 800us
  record-size: 500b
  selectivity: 0.5
  inputs:
  - {from: orders, partition: hash, weights: [3, 1]}
  - {from: refunds, partition: hash, weights: [1, 3]}
- name: sink
  parallelism: 2
  cost: 100us
  inputs:
  - {from: join, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
