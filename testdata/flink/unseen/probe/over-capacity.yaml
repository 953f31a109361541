name: over-capacity
description: A steady source outruns a straggler, so the buffers fill in the first seconds.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 2
  record-size: 408b
  rate: 3000
- name: lookup
  parallelism: 4
  cost: [500us, 500us, 2ms, 700us]
  inputs:
  - {from: events, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
