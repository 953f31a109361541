name: spike
description: A burst of traffic backpressures the job for the middle of the run.
duration: 80s
config:
  execution.checkpointing.interval: 4s
vertices:
- name: kafka
  parallelism: 2
  record-size: 200b
  rate: [{at: 0s, rate: 500}, {at: 25s, rate: 3500}, {at: 40s, rate: 500}]
- name: count
  parallelism: 2
  cost: 1ms
  inputs: [{from: kafka, partition: hash, weights: [2, 3]}]
policy: lookahead
