description: A keyed sum over skewed keys, with unordered asynchronous calls in its chain.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800, 800, 800], backlog-seconds: 3600, skew: 3, text: 200}
java: UnseenJobs.asyncSkewed
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
