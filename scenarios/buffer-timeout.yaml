# Look at the record latency, which follows the buffer timeout, since buffers are far from full
# when they leave. Checkpoints take milliseconds in every variant, because a barrier flushes its
# channel.
name: buffer-timeout
description: At low load, the flush interval sets the latency of records but not of barriers.
duration: 60s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: events, parallelism: 2, record-size: 100b, rate: 400}
- name: alert
  parallelism: 2
  cost: 100us
  inputs:
  - {from: events, partition: hash}
variants:
  100ms: {}
  every-record:
    execution.buffer-timeout.interval: 0ms
  1s:
    execution.buffer-timeout.interval: 1s
