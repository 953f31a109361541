# Look at the aligned duration with debloating off and on: smaller buffers hold about a second
# of work, at the same throughput. With unaligned checkpoints too, there is little left to
# persist.
name: debloating
description: Buffer debloating shrinks the queues that barriers wait in.
duration: 90s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 6s
vertices:
- name: events
  parallelism: 2
  record-size: 108b
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: events, partition: hash, weights: [2, 3]}
variants:
  'off': {}
  'on':
    taskmanager.network.memory.buffer-debloat.enabled: true
  unaligned:
    taskmanager.network.memory.buffer-debloat.enabled: true
    execution.checkpointing.unaligned.enabled: true
