# Look at the sink's sync duration, which grows with the records since the last checkpoint.
# Unaligned checkpoints do not shorten it; a shorter interval does.
name: sink-flush
description: A sink flushes its batch at each checkpoint.
duration: 3min
config:
  execution.checkpointing.interval: 20s
vertices:
- {name: kafka, parallelism: 2, record-size: 200b, rate: 2000}
- name: jdbc-sink
  parallelism: 2
  cost: 100us
  sync-per-record: 150us
  inputs:
  - {from: kafka, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  short-interval:
    execution.checkpointing.interval: 4s
