# Look at the lookup's throughput: 2 subtasks x 20 calls / 40 ms is 1,000 records a second, however
# cheap a record is. The rest queues up ahead of the barrier. With a larger capacity the job keeps
# up, and an aligned checkpoint takes hundredths of a second.
name: async-io
description: Asynchronous calls to a service fill their queue and hold the job back.
duration: 90s
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: orders, parallelism: 2, record-size: 400b, rate: 1500}
- name: lookup
  parallelism: 2
  cost: 20us
  record-size: 500b
  async: {capacity: 20, latency: 40ms, ordered: true}
  inputs:
  - {from: orders, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  more-capacity:
    vertices.lookup.async.capacity: 100
