# Look at the aligned duration: a queue holds a fixed number of buffers, so the wait follows
# their size. The model charges no CPU time for a buffer, so it does not show what small ones
# cost in throughput.
name: segment-size
description: Smaller and larger network buffers.
duration: 60s
config:
  execution.checkpointing.interval: 6s
vertices:
- name: events
  parallelism: 2
  record-size: 208b
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: events, partition: hash, weights: [2, 3]}
variants:
  8kb:
    taskmanager.memory.segment-size: 8kb
  64kb:
    taskmanager.memory.segment-size: 64kb
  8kb-unaligned:
    taskmanager.memory.segment-size: 8kb
    execution.checkpointing.unaligned.enabled: true
