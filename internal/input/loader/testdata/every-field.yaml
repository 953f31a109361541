# Uses every field of the table in fields.go. A new field goes here too.
format: 1
name: everything
description: Uses every field.
seed: 7
duration: 1m30s
warmup: 10s
start: fresh
flink-version: 1.20
config:
  execution.checkpointing.interval: 5s
  execution:
    checkpointing: {timeout: 1 min, incremental: true}
  taskmanager.network.memory.buffers-per-channel: 1
cluster:
  taskmanagers: 2
  cores: 4
  buffer-cost: 15us
  rpc-delay: 5ms
  random-slots: true
  random-files: true
  network: {latency: 1ms, bandwidth: 1gb/s}
  storage: {latency: 50ms, bandwidth: 100mb/s, total-bandwidth: 200mb/s}
age: 1h
failures:
- {at: 40s, worst-moment: true, vertex: join, subtask: 1}
- {at: 60s, taskmanager: 1, silent-for: 70s, back-after: 10s}
mean-time-between-failures: 24h
rescalings: [{at: 20s, parallelism: 4, vertices: [join], from: savepoint, wait: 2s}]
savepoints: [{at: 12s}]
policy: aligned
policy-options: {}
vertices:
- name: 订单
  label: "Source: orders -> Map"
  parallelism: 2
  max-parallelism: 64
  record-size: 200b
  rate: [{at: 0s, rate: 500}, {at: 30s, rate: 1500}]
  backlog: 10s
  idle-timeout: 1min
  splits: [3, 1, {share: 2, backlog: 500}]
- {name: rules, rate: 5, backlog: 20, legacy: true, first-read: 10}
- name: join
  parallelism: 3
  cost: [100us, 400us, 200us]
  cost-distribution: exponential
  selectivity: 0.5
  window: {every: 7s, records: 1200, cost: 5us, interruptible: true, event-time: true, silent: false}
  bundle: {keys: 500, local: true, cost: 20us, window: 7s}
  async: {capacity: 100, latency: 20ms, ordered: true, spread: 0.5}
  waiting: 25%
  taskmanagers: [0, 1, 1]
  channel-state-files: [0, 0, 1]
  state: {total: 200mb, changed: 1mb/s, flush: 100mb/s, grows: 10kb/s, at-rate: 500, grows-with: records, limit: 1gb, ttl: 24h}
  sync: [1ms, 2ms, 9ms]
  stalls: [{at: 20s, for: 3s, every: 30s, subtask: 1}]
  inputs:
  - {from: 订单, partition: hash, weights: [1, 6, 1], cost: [10us, 40us, 20us], record-size: 50b, selectivity: 0.5}
  - {from: rules, partition: hash, keys: {count: 1000, zipf: 1.1}}
- name: sink
  state: 4kb
  sync: 3ms
  sync-per-record: 2us
  inputs: [{from: join, partition: global, unaligned: false, in-sink: true, silent: true}]
  batch: {size: 1000, every: 1s, latency: 30ms, cost: 10us, spread: 0.5, in-sync: true}
  commit: 200ms
  committer: true
  delivery-guarantee: exactly-once
  transaction-timeout: 10min
  slot-sharing-group: sinks
variants:
  as written: {}
  wider:
    policy: unaligned
    vertices.join.parallelism: 4
    execution.checkpointing.timeout: null
fit:
  figures: [{of: duration, observed: 3s, simulated: 2.9s, noise: 200ms}]
observed:
  state: failed
  failed-by: no-slots
  until: 2026-05-28T20:30:00Z
  interval: 10s
  timeout: 1min
  in-jobmanager: false
  completed: 40
  failed: 1
  checkpoints:
    - {id: 40, at: "2026-05-28T20:26:40Z", took: 4s, size: 50mb, savepoint: true, more: 3}
    - {id: 41, failed: expired, in-progress: false}
  restarts:
    - {at: "2026-05-28T20:28:00Z", cause: exception, exception: java.io.IOException, down: 5s, more: 1}
  untriggered:
    - {at: "2026-05-28T20:28:02Z", cause: not-running, exception: "", down: 0, more: 2}
