duration: 2min
config: {execution.checkpointing.interval: 2s}
vertices:
- {name: orders, rate: 200}
- {name: writer, cost: 100us, selectivity: 0.001, inputs: [{from: orders, partition: hash}]}
- {name: committer, commit: 3s, inputs: [{from: writer, partition: global}]}
