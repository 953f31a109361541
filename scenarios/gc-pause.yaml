# Look at the start delay of count[1] in the slow checkpoints. A stopped thread takes no barrier
# of either kind, so both variants wait for the pause to end. The aligned one then also waits
# behind the records that piled up.
name: gc-pause
description: One subtask stalls for 4 s in every 15 s, as in a long garbage collection.
duration: 90s
config:
  execution.checkpointing.interval: 4s
vertices:
- {name: kafka, parallelism: 2, record-size: 200b, rate: 2000}
- name: count
  parallelism: 2
  cost: 500us
  stalls: [{at: 10s, for: 4s, every: 15s, subtask: 1}]
  inputs:
  - {from: kafka, partition: hash}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
