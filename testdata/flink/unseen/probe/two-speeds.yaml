name: two-speeds
description: Two backlogs of small and large records, each skewed, feed a join with a straggler.
duration: 60s
config:
  execution.checkpointing.interval: 5s
  taskmanager.memory.segment-size: 16kb
vertices:
- name: views
  parallelism: 2
  record-size: 150b
- name: carts
  parallelism: 3
  record-size: 900b
- name: join
  parallelism: 3
  cost: [400us, 400us, 900us]
  inputs:
  - {from: views, partition: hash, weights: [2, 1, 1]}
  - {from: carts, partition: hash, weights: [1, 1, 2]}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
