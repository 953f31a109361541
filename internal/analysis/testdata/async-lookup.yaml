duration: 1min
config: {execution.checkpointing.interval: 5s}
vertices:
- {name: orders, record-size: 1kb, rate: 400, backlog: 2000}
- {name: enrich, cost: 20us, async: {latency: 400ms}, inputs: [{from: orders, partition: hash}]}
