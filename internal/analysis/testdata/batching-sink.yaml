duration: 1min
config:
  execution.checkpointing.interval: 5s
  execution.checkpointing.unaligned.enabled: true
vertices:
- {name: orders, record-size: 1kb}
- {name: jdbc, cost: 10us, batch: {size: 2000, latency: 20ms, cost: 1ms}, inputs: [{from: orders, partition: hash}]}
