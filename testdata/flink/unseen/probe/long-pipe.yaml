name: long-pipe
description: Five stages on two TaskManagers, with a filter and a slow sink.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 5s
vertices:
- name: logs
  parallelism: 2
  record-size: 900b
- name: parse
  parallelism: 2
  cost: 40us
  record-size: 700b
  inputs:
  - {from: logs, partition: shuffle}
- name: filter
  parallelism: 2
  cost: 60us
  record-size: 700b
  selectivity: 0.4
  inputs:
  - {from: parse, partition: hash}
- name: format
  parallelism: 2
  cost: 90us
  record-size: 1200b
  inputs:
  - {from: filter, partition: rebalance}
- name: sink
  parallelism: 2
  cost: 1500us
  inputs:
  - {from: format, partition: hash, weights: [5, 4]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
