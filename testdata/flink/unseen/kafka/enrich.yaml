description: Asynchronous calls limit a job that reads five lagging partitions.
taskmanagers: 1
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  clicks: {rates: [250, 250, 250, 250, 250], backlog-seconds: 200, text: 300}
java: UnseenKafkaJobs.enrich
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
