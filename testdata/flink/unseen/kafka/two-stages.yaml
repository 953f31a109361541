description: Two keyed stages, of which the second is slow, and Kafka's transactional sink.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [300, 300, 300], backlog-seconds: 150, text: 400}
java: UnseenKafkaJobs.twoStages
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
