name: narrowing
description: Six even subtasks feed two, in 8 KiB segments.
duration: 60s
cluster:
  taskmanagers: 2
config:
  execution.checkpointing.interval: 4s
  taskmanager.memory.segment-size: 8kb
vertices:
- name: events
  parallelism: 6
  record-size: 258b
- name: map
  parallelism: 6
  cost: 500us
  record-size: 180b
  inputs:
  - {from: events, partition: hash}
- name: sink
  parallelism: 2
  cost: 600us
  sync: 100ms
  inputs:
  - {from: map, partition: hash}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 400ms
