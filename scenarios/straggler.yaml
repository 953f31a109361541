# Look at lookup[1]. Rebalance sends every subtask the same share whatever its speed, so the
# slow one's queues fill, it sets the job's throughput, and the aligned checkpoint waits for it
# alone.
name: straggler
description: One slow subtask holds back a round-robin edge.
duration: 60s
config:
  execution.checkpointing.interval: 5s
vertices:
- name: events
  parallelism: 3
  record-size: 258b
- name: lookup
  parallelism: 3
  cost: [250us, 1ms, 250us]
  inputs:
  - {from: events, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 1s
