# Look at the load: the sources are backpressured although the sink is mostly idle. Aligned
# barriers wait in the senders' queues for the link. Unaligned ones overtake those queues, and
# wait only for the data that is on the wire.
name: slow-network
description: The link between two TaskManagers is the bottleneck.
duration: 60s
cluster:
  taskmanagers: 2
  network: {latency: 20ms, bandwidth: 256kb/s}
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: events, parallelism: 2, record-size: 1kb}
- name: sink
  parallelism: 2
  cost: 50us
  inputs:
  - {from: events, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
