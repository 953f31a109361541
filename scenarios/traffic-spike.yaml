# Look at the aligned checkpoints from 22 s on. They stay slow well after the burst ends at 37
# s, for as long as the job takes to work off its lag.
name: traffic-spike
description: A 15 s burst arrives at over twice what the job can process.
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
