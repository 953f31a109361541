description: Event-time windows in RocksDB, with a batching sink in their chain.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  state.backend.type: rocksdb
  execution.checkpointing.incremental: true
topics:
  orders: {rates: [400, 400], items: 4000}
java: MoreJobs.windowBatches
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
