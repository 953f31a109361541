duration: 1min
config:
  execution.checkpointing.interval: 5s
  execution.checkpointing.unaligned.enabled: true
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.size: 100000
  table.exec.mini-batch.allow-latency: 1min
vertices:
- {name: clicks, rate: 1000}
- {name: count, cost: 5us, bundle: {cost: 400us}, inputs: [{from: clicks, partition: hash}]}
- {name: sink, inputs: [{from: count, partition: hash}]}
