# A backpressured job with a `fit`, written by hand in the importer's form.
name: orders
duration: 60s
cluster:
  storage:
    latency: 20ms  # fitted
    bandwidth: 50mb/s  # guessed: no upload was large enough to measure it
config:
  execution.checkpointing.interval: 5s
vertices:
- name: orders
  parallelism: 2
  record-size: 48b
- name: count
  parallelism: 2
  cost: 250us  # fitted
  state: 4kb
  inputs:
  - {from: orders, partition: hash, weights: [2, 3]}
fit:
  figures:
    - {of: duration, observed: 3100ms, simulated: 3000ms, noise: 200ms}
  unknowns:
    - about: "the storage's speed"
      ask: "the time of one large upload"
      values:
        cluster.storage.latency: [20ms, 10ms, 30ms, 5ms, 20ms, 15ms, 25ms, 10ms]
        cluster.storage.bandwidth: [50mb/s, 400kb/s, 100mb/s, 2mb/s, 10mb/s, 5mb/s, 200mb/s, 1mb/s]
    - about: "the cost of count"
      ask: "the busy time of count"
      values:
        vertices.count.cost: [250us, 240us, 260us, 255us, 245us, 265us, 235us, 250us]
