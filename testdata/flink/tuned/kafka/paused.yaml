description: A job that is 60% busy has a TaskManager fall silent for longer than the heartbeat's timeout, and then go on.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 10s
  heartbeat.interval: 4s
  heartbeat.timeout: 20s
topics:
  orders: {rates: [200, 200, 200, 200]}
java: KafkaJobs.score
failure: {taskmanager: 1, silent-for: 30}
seconds: 230
warm-up-seconds: 40
variants:
  aligned: {}
