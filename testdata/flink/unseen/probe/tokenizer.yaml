name: tokenizer
description: Each line becomes twelve words, which Zipf's law spreads over four counters.
duration: 60s
config:
  execution.checkpointing.interval: 6s
vertices:
- name: lines
  parallelism: 2
  record-size: 1500b
- name: tokenize
  parallelism: 2
  cost: 300us
  record-size: 140b
  selectivity: 12
  inputs:
  - {from: lines, partition: rebalance}
- name: count
  parallelism: 4
  cost: 500us
  inputs:
  - {from: tokenize, partition: hash, keys: {count: 500, zipf: 1.0}}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
  debloat:
    taskmanager.network.memory.buffer-debloat.enabled: true
