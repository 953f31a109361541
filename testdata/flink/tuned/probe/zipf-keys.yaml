name: zipf-keys
description: Zipf-distributed keys reach four subtasks through Flink's key groups.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 4
  record-size: 308b
- name: count
  parallelism: 4
  cost: 1ms
  inputs:
  - {from: events, partition: hash, keys: {count: 1000, zipf: 1.1}}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
  six-key-groups:
    pipeline.max-parallelism: 6
