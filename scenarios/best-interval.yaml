# Look at the useful work, which counts each record once, however often it is redone. A checkpoint
# stops the job for 1 s, and failures are 200 s apart. Young's formula, the square root of
# 2 x 1 s x 200 s, gives 20 s. Much less wastes time on snapshots, and much more on redone work.
# Plain throughput hides that: it is highest where the least gets done.
name: best-interval
description: Tasks fail at random, and the interval is too short, about right or too long.
duration: 1h
warmup: 0s
mean-time-between-failures: 200s
config:
  execution.checkpointing.interval: 20s
  # The default strategy would wait longer after each failure, up to a minute.
  restart-strategy.type: fixed-delay
  restart-strategy.fixed-delay.attempts: 1000
  restart-strategy.fixed-delay.delay: 2s
vertices:
- {name: archive, record-size: 4kb}
- name: index
  cost: 20ms
  sync: 1s
  inputs:
  - {from: archive, partition: hash}
variants:
  about-right: {}
  too-short:
    execution.checkpointing.interval: 4s
  too-long:
    execution.checkpointing.interval: 3min
