description: Zipf keys over 1,000 subtasks.
duration: 5min
cluster: {storage: {latency: 100ms, bandwidth: 50mb/s}}
config:
  taskmanager.numberOfTaskSlots: 4
  execution.checkpointing.interval: 100s
  pipeline.max-parallelism: 4096
vertices:
- {name: kafka, parallelism: 1000, record-size: 1kb}
- {name: count, parallelism: 1000, record-size: 200b, cost: 100us, state: 100gb, inputs: [{from: kafka, partition: hash, keys: {count: 1000000, zipf: 0.8}}]}
- {name: sink, parallelism: 1000, cost: 100us, inputs: [{from: count, partition: rebalance}]}
