description: Mini-batches that keep up, for a count of distinct values, in one phase.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 5s
  table.exec.mini-batch.size: 20000
  table.optimizer.agg-phase-strategy: ONE_PHASE
topics:
  orders: {rates: [600, 600], users: 20000}
sql: |
  CREATE TABLE reach (usr BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO reach SELECT LOOKUP(usr, 500), COUNT(DISTINCT item) FROM orders GROUP BY usr;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  paused: {execution.checkpointing.min-pause: 7s}
