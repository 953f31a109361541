description: An endless source is rebalanced over four subtasks, of which one is five times slower.
config:
  parallelism.default: 4
  execution.checkpointing.interval: 8s
java: EndlessJobs.straggler
warm-up-seconds: 40
variants:
  aligned: {}
  adaptive: {taskmanager.network.adaptive-partitioner.enabled: true}
