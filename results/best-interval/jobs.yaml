# One job for each case. All have a sync phase of 0.5 s, and meet the same failures under a seed.
name: interval
description: Random failures, ten minutes apart on average, under different kinds of backpressure.
duration: 4h
warmup: 0s
mean-time-between-failures: 10min
config:
  execution.checkpointing.interval: 30s
  # Flushing ten times a second would double the time that the study takes.
  execution.buffer-timeout.interval: 1s
  # The default strategy would back off to a minute, since no hour passes without a failure.
  restart-strategy.type: fixed-delay
  restart-strategy.fixed-delay.attempts: 1000000
  restart-strategy.fixed-delay.delay: 5s
vertices:
- {name: read, record-size: 4kb, cost: 1ms}
- {name: work, cost: 200ms, sync: 500ms, inputs: [{from: read, partition: hash}]}
variants:
  # One chained vertex, so there is no queue.
  no-backpressure:
    vertices.work: null
    vertices.read.cost: 200ms
    vertices.read.sync: 500ms
  # The barrier waits in a full queue, while `work` stays busy.
  aligned: {}
  # It waits for longer than the best interval would be.
  aligned-deep:
    vertices.read.record-size: 1kb
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  # Only `read` stops for its snapshot, and the full queue feeds `work` meanwhile.
  hidden-sync:
    execution.checkpointing.unaligned.enabled: true
    vertices.read.sync: 500ms
    vertices.work.sync: 0s
  # The barrier of a slow side input comes late. Until then the main input is blocked.
  idle-alignment:
    vertices:
    - {name: read, record-size: 32kb, cost: 1ms}
    - {name: rules, record-size: 32kb, cost: 1ms}
    - {name: compile, record-size: 100b, cost: 1s, inputs: [{from: rules, partition: hash}]}
    - name: work
      cost: 200ms
      sync: 500ms
      inputs:
      - {from: read, partition: hash}
      - {from: compile, partition: hash, cost: 1ms}
  # Records arrive at half of what `work` can do.
  keeps-up:
    vertices.read.rate: 2.5
