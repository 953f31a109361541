description: Large values in RocksDB, with incremental checkpoints.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, users: 1000000, text: 3000}
java: MoreJobs.profiles
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
