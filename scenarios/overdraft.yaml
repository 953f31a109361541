# Look at the start delay of explode. Each input record becomes ten buffers of output. With
# overdraft buffers its thread is more often between records, where it can take an unaligned
# barrier; without, it is blocked inside one.
name: overdraft
description: Overdraft buffers let a flatMap finish its record, in Flink 1.20.
flink-version: '1.20'
duration: 80s
config:
  execution.checkpointing.interval: 3100ms
vertices:
- name: events
  parallelism: 2
  record-size: 32776b
- name: explode
  parallelism: 2
  cost: 1ms
  record-size: 1kb
  selectivity: 300
  inputs:
  - {from: events, partition: rebalance}
- name: sink
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: explode, partition: hash}
variants:
  default:
    execution.checkpointing.unaligned.enabled: true
  no-overdraft:
    execution.checkpointing.unaligned.enabled: true
    taskmanager.network.memory.max-overdraft-buffers-per-gate: 0
