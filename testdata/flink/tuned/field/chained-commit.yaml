description: One chain of a filter, a slow lookup and a commit, which keeps up.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600]}
java: LaterJobs.chainedCommit
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
