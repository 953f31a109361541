# Frozen: every later release must read this file as it is. It uses every field of format 1.
format: 1
name: everything
description: Uses every field.
seed: 7
duration: 1m30s
warmup: 10s
flink-version: 1.20
config:
  execution.checkpointing.interval: 5s
  execution:
    checkpointing: {timeout: 1 min, incremental: true}
  taskmanager.network.memory.buffers-per-channel: 1
cluster:
  taskmanagers: 2
  network: {latency: 1ms, bandwidth: 1gb/s}
  storage: {latency: 50ms, bandwidth: 100mb/s, total-bandwidth: 200mb/s}
failures: [{at: 40s}]
savepoints: [{at: 12s}]
policy: aligned
vertices:
- name: 订单
  label: "Source: orders -> Map"
  parallelism: 2
  record-size: 200b
  rate: [{at: 0s, rate: 500}, {at: 30s, rate: 1500}]
  backlog: 10s
- {name: rules, rate: 5, backlog: 20}
- name: join
  parallelism: 3
  cost: [100us, 400us, 200us]
  cost-distribution: exponential
  selectivity: 0.5
  window: {every: 7s, records: 1200, cost: 5us, interruptible: true}
  state: {total: 200mb, changed: 1mb/s}
  sync: [1ms, 2ms, 9ms]
  stalls: [{at: 20s, for: 3s, every: 30s, subtask: 1}]
  inputs:
  - {from: 订单, partition: hash, weights: [1, 6, 1]}
  - {from: rules, partition: hash, keys: {count: 1000, zipf: 1.1}}
- name: sink
  state: 4kb
  sync: 3ms
  sync-per-record: 2us
  inputs: [{from: join, partition: global, unaligned: false}]
variants:
  as written: {}
  wider:
    policy: unaligned
    vertices.join.parallelism: 4
    execution.checkpointing.timeout: null
