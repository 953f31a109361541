# A job that keeps up, on two TaskManagers. The tests bring the mishaps.
duration: 3min
warmup: 0s
cluster: {taskmanagers: 2}
config:
  execution.checkpointing.interval: 10s
  restart-strategy.type: fixed-delay
  restart-strategy.fixed-delay.attempts: 10
  restart-strategy.fixed-delay.delay: 20s
vertices:
- {name: orders, parallelism: 2, rate: 1000, record-size: 1kb}
- {name: count, parallelism: 2, cost: 1ms, state: 10mb, inputs: [{from: orders, partition: hash}]}
