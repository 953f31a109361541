# Look at the trigger times. With a 1 s interval, slow checkpoints run back to back. A minimum
# pause spaces them out, concurrent ones overlap but wait in the same queues, and a short
# timeout only makes them expire.
name: min-pause
description: Checkpoints outlast their interval, under a minimum pause, concurrency or expiry.
duration: 45s
config:
  execution.checkpointing.interval: 1s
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
  back-to-back: {}
  min-pause:
    execution.checkpointing.min-pause: 3s
  concurrent:
    execution.checkpointing.max-concurrent-checkpoints: 3
  expiring:
    execution.checkpointing.timeout: 1500ms
    execution.checkpointing.tolerable-failed-checkpoints: 1000
