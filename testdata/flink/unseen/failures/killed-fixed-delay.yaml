description: A job that is 45% busy loses one of its three TaskManagers, and restarts after a fixed delay.
taskmanagers: 3
config:
  parallelism.default: 3
  execution.checkpointing.interval: 6s
  restart-strategy.type: fixed-delay
  restart-strategy.fixed-delay.delay: 4s
  restart-strategy.fixed-delay.attempts: 1000
topics:
  orders: {rates: [125, 125, 125, 125, 125, 125], items: 15000, text: 350}
java: StatefulJobs.sales
failure: {taskmanager: 2, restart-after: 8}
seconds: 190
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
