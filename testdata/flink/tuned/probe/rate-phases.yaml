name: rate-phases
description: A 15 s burst arrives at over twice the job's capacity, and the job then catches up.
duration: 70s
config:
  execution.checkpointing.interval: 4s
vertices:
- name: kafka
  parallelism: 2
  record-size: 208b
  rate: [{at: 0s, rate: 500}, {at: 22s, rate: 3500}, {at: 37s, rate: 500}]
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: kafka, partition: hash, weights: [2, 3]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
