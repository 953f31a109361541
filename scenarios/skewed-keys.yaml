# Look at the start delay by subtask: whichever one owns the key groups of the commonest keys
# holds the aligned checkpoint up. With uniform keys the same job processes far more records.
name: skewed-keys
description: Zipf-distributed keys in Flink's key groups, with costs that vary by record.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: clicks, parallelism: 4, record-size: 300b}
- name: count-per-user
  parallelism: 4
  cost: 1ms
  cost-distribution: exponential
  inputs:
  - from: clicks
    partition: hash
    keys: {count: 1000, zipf: 1.3}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  uniform-keys:
    vertices.count-per-user.inputs.clicks.keys.zipf: 0
