# Look at the aligned duration as the queues get fewer buffers, at the receiver (few) or at the
# sender (capped). With --set flink-version=2.2, those options only get a warning.
name: buffer-counts
description: The buffer-count options of Flink 1.20, which 2.x has fixed.
flink-version: '1.20'
duration: 80s
cluster:
  taskmanagers: 2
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
  default: {}
  few:
    taskmanager.network.memory.buffers-per-channel: 1
    taskmanager.network.memory.floating-buffers-per-gate: 2
  few-unaligned:
    taskmanager.network.memory.buffers-per-channel: 1
    taskmanager.network.memory.floating-buffers-per-gate: 2
    execution.checkpointing.unaligned.enabled: true
  capped:
    taskmanager.network.memory.max-buffers-per-channel: 3
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
