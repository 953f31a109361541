# Look at the throughput. The sink blocks for 200 ms on every 100 records, so the job falls behind
# and barriers queue. An unaligned barrier still waits for a send. Batches of 1,000 share the round
# trip among more records, so the job keeps up and the queue is gone.
name: batching-sink
description: A sink blocks for a round trip each time its small batch is full.
duration: 90s
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: kafka, parallelism: 2, record-size: 400b, rate: 1500}
- name: jdbc-sink
  parallelism: 2
  cost: 20us
  batch: {size: 100, latency: 200ms, cost: 50us}
  inputs:
  - {from: kafka, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  large-batch:
    vertices.jdbc-sink.batch.size: 1000
