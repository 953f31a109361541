# Look at the sink's start delay. The aggregate flushes its bundle before it sends the barrier on,
# and that time is in none of its own phases. Unaligned checkpoints do not shorten the flush; a
# smaller mini-batch does.
name: mini-batch
description: A SQL aggregate flushes a large mini-batch before each barrier.
duration: 120s
config:
  execution.checkpointing.interval: 10s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1min
  table.exec.mini-batch.size: 50000
vertices:
- {name: kafka, parallelism: 2, record-size: 100b, rate: 2000}
- name: aggregate
  parallelism: 2
  cost: 10us
  bundle: {keys: 100000, cost: 250us}
  inputs:
  - {from: kafka, partition: hash}
- name: sink
  parallelism: 2
  cost: 20us
  inputs:
  - {from: aggregate, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  small-batch:
    table.exec.mini-batch.size: 750
