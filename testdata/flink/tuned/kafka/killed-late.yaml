description: A job that is 60% busy loses one of its two TaskManagers, and waits half a minute for another.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 10s
topics:
  orders: {rates: [200, 200, 200, 200]}
java: KafkaJobs.score
failure: {taskmanager: 1, restart-after: 30}
seconds: 240
warm-up-seconds: 40
variants:
  aligned: {}
