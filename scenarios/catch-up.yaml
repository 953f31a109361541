# Look at the lag beside the durations. While the job catches up it runs under backpressure, and
# aligned checkpoints take a second or more. Once the lag is gone they take hundredths of a
# second, with nothing changed.
name: catch-up
description: The job starts 40 s behind its source and works the backlog off.
duration: 80s
config:
  execution.checkpointing.interval: 4s
vertices:
- name: kafka
  parallelism: 2
  record-size: 208b
  rate: 1000
  backlog: 40000
- name: count
  parallelism: 2
  cost: 1ms
  inputs:
  - {from: kafka, partition: hash}
variants:
  aligned: {}
  unaligned:
    execution.checkpointing.unaligned.enabled: true
