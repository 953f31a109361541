description: Four pipelines with no edge between them, each 60% busy, lose a TaskManager. No channel breaks, so heartbeats must tell.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 10s
topics:
  orders: {rates: [300, 300, 300, 300]}
java: KafkaJobs.forward
failure: {taskmanager: 1, restart-after: 5}
seconds: 230
warm-up-seconds: 40
variants:
  aligned: {}
