# Look at the first aligned checkpoints, which expire while the readers work through a few
# buffers of file splits. Unaligned ones wait for one record at most, and persist only
# kilobytes.
name: file-splits
description: Tiny records that each take 300 ms, so that one buffer holds half a minute of work.
duration: 90s
config:
  execution.checkpointing.interval: 4s
  execution.checkpointing.timeout: 10s
  execution.checkpointing.tolerable-failed-checkpoints: 1000
vertices:
- name: monitor
  parallelism: 1
  record-size: 408b
  rate: 0
  backlog: 401
- name: reader
  parallelism: 2
  cost: 300ms
  inputs:
  - {from: monitor, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
