# Look at the checkpoints today, and then a week on:
#   ckptsim compare growing-state --set age=7d
# The state gains 8 GiB a day, and each full checkpoint uploads all of it. That takes 20 s today,
# and passes the timeout of 2 min on the fifth day. An incremental checkpoint uploads only what has
# changed, though a restore still reads everything. A TTL stops the growth itself.
name: growing-state
description: Healthy today, but the state grows until every checkpoint expires.
duration: 20min
cluster:
  storage: {latency: 50ms, bandwidth: 100mb/s}
config:
  execution.checkpointing.interval: 3min
  execution.checkpointing.timeout: 2min
  state.backend.type: rocksdb
vertices:
- {name: kafka, parallelism: 4, record-size: 1kb, rate: 100}
- name: deduplicate
  parallelism: 4
  cost: 5ms
  state: {total: 8gb, changed: 200kb/s, grows: 100kb/s}
  inputs:
  - {from: kafka, partition: hash}
variants:
  full: {}
  incremental:
    execution.checkpointing.incremental: true
  ttl:
    vertices.deduplicate.state.ttl: 2d
