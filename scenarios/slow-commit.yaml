# Look at the committer's start delay. It commits for 8 s after each completed checkpoint, and the
# next barrier waits for the rest of that. So a checkpoint pays for the one before it. Unaligned
# checkpoints do not help; a pause that is longer than the commit does.
name: slow-commit
description: A sink's commit is still running when the next checkpoint starts.
duration: 3min
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: kafka, parallelism: 2, record-size: 200b, rate: 1000}
- name: writer
  parallelism: 2
  cost: 100us
  selectivity: 0
  inputs:
  - {from: kafka, partition: rebalance}
- name: committer
  commit: 8s
  inputs:
  - {from: writer, partition: global, in-sink: true}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  min-pause:
    execution.checkpointing.min-pause: 10s
