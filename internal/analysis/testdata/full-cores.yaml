duration: 30s
cluster: {cores: 2, taskmanagers: 1}
config: {execution.checkpointing.interval: 3s}
vertices:
- {name: events, record-size: 2kb}
- {name: score, parallelism: 4, cost: 2ms, inputs: [{from: events, partition: rebalance}]}
