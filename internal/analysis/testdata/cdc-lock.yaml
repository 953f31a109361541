duration: 20min
config:
  execution.checkpointing.interval: 1min
  execution.checkpointing.timeout: 3min
  execution.buffer-timeout.interval: 10s
vertices:
- {name: mysql, legacy: true, first-read: 6000, cost: 50ms, rate: 2, backlog: 6000}
- {name: sink, parallelism: 2, cost: 150us, inputs: [{from: mysql, partition: hash}]}
