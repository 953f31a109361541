duration: 30s
config:
  execution.checkpointing.interval: 3s
  execution.checkpointing.unaligned.enabled: true
vertices:
- {name: events, rate: 100, backlog: 10h, cost: 100us}
- {name: window, window: {every: 5s, records: 500, cost: 1ms, event-time: true}, inputs: [{from: events, partition: hash}]}
