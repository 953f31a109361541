# Look at the start delay of infer under unaligned: a barrier overtakes the queue, but still
# waits for the record in hand, for up to its 200 ms.
name: large-records
description: Records of 120 KiB, which span four buffers each and take 200 ms.
duration: 60s
config:
  execution.checkpointing.interval: 3s
vertices:
- name: images
  parallelism: 2
  record-size: 122888b
- name: infer
  parallelism: 2
  cost: 200ms
  inputs:
  - {from: images, partition: rebalance}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
  timeout:
    execution.checkpointing.unaligned.enabled: true
    execution.checkpointing.aligned-checkpoint-timeout: 500ms
