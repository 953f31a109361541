# Look at the throughput. Four subtasks share two cores, so eight process no more records. They
# only add channels, whose queues make aligned checkpoints slower. With four cores, the job keeps up.
name: full-cores
description: The TaskManager's processors are full, so more subtasks do not help.
duration: 90s
cluster: {cores: 2}
config:
  execution.checkpointing.interval: 5s
vertices:
- {name: kafka, parallelism: 2, record-size: 400b, rate: 3000}
- name: score
  parallelism: 4
  cost: 1ms
  inputs:
  - {from: kafka, partition: rebalance}
variants:
  aligned: {}
  more-subtasks:
    vertices.score.parallelism: 8
  more-cores:
    cluster.cores: 4
