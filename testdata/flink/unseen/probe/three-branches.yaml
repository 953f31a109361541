name: three-branches
description: One source feeds three branches, of which the keyed one is the slowest.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 3
  record-size: 350b
- name: audit
  parallelism: 1
  cost: 100us
  inputs:
  - {from: events, partition: rebalance}
- name: count
  parallelism: 3
  cost: 1100us
  inputs:
  - {from: events, partition: hash, weights: [1, 2, 4]}
- name: archive
  parallelism: 2
  cost: 600us
  sync: 200ms
  inputs:
  - {from: events, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 800ms
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
