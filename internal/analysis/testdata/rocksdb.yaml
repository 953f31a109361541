duration: 2min
config:
  execution.checkpointing.interval: 10s
  execution.checkpointing.incremental: true
cluster: {storage: {bandwidth: 200mb/s}}
vertices:
- {name: events, rate: 100}
- {name: sessions, state: {total: 100mb, changed: 5mb/s, flush: 20mb/s}, inputs: [{from: events, partition: hash}]}
