duration: 2min
cluster: {storage: {latency: 50ms, bandwidth: 5mb/s}}
config:
  taskmanager.numberOfTaskSlots: 4
  execution.checkpointing.interval: 20s
  pipeline.max-parallelism: 1024
vertices:
- {name: kafka, parallelism: 48, record-size: 4kb, rate: 15000}
- {name: count, parallelism: 48, cost: 5ms, inputs: [{from: kafka, partition: hash}]}
