# Look at the recovery. An aligned checkpoint holds no in-flight data. After an unaligned one,
# the restored job spends seconds on draining the persisted records: the wait that the
# checkpoint skipped is paid here.
name: recovery
description: The job fails once, and replays the in-flight data of its last checkpoint.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 2
  record-size: 108b
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: events, partition: hash, weights: [2, 3]}
failures:
- {at: 25s}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 2s
