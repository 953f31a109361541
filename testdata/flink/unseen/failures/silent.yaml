description: A job that is half busy has a TaskManager fall silent for good, under Flink's default heartbeat.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 7s
topics:
  payments: {rates: [250, 250, 250, 250], users: 30000, text: 150}
java: StatefulJobs.balances
failure: {taskmanager: 1, silent-for: 3600, restart-after: 10}
seconds: 280
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
