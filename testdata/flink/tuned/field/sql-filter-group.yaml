description: A filter keeps a tenth of a lagging topic, for two aggregates in a row.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [5000, 5000], backlog-seconds: 3600, text: 500}
sql: |
  CREATE TABLE counts (n BIGINT, users BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO counts SELECT LOOKUP(bucket, 400), COUNT(*)
  FROM (SELECT usr, MOD(CAST(SUM(amount) AS BIGINT), 500) AS bucket FROM orders WHERE amount >= 90 GROUP BY usr) GROUP BY bucket;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
