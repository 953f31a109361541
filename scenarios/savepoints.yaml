# Look at the savepoints among the checkpoints of the unaligned variant: they take seconds while
# their neighbours take milliseconds, since a savepoint may persist no in-flight data.
name: savepoints
description: Savepoints under backpressure, which are always aligned.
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
