# Look at the start delay, vertex by vertex: an aligned barrier waits in each full queue on its
# way, so the delay grows towards the sink. Unaligned checkpoints persist all three hops.
name: slow-sink
description: Backpressure from a slow sink fills three hops.
duration: 60s
config:
  execution.checkpointing.interval: 4s
vertices:
- name: events
  parallelism: 2
  record-size: 508b
- name: parse
  parallelism: 2
  cost: 50us
  record-size: 500b
  inputs:
  - {from: events, partition: rebalance}
- name: count
  parallelism: 2
  cost: 50us
  record-size: 500b
  inputs:
  - {from: parse, partition: hash}
- name: sink
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: count, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
