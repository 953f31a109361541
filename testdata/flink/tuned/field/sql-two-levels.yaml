description: Mini-batches over skewed keys, aggregated twice, with retractions.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1s
  table.exec.mini-batch.size: 800
topics:
  orders: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, users: 30000, skew: 2, text: 200}
sql: |
  CREATE TABLE spread (n BIGINT, users BIGINT) WITH ('connector' = 'blackhole');
  INSERT INTO spread SELECT n, COUNT(*) FROM (SELECT usr, LOOKUP(COUNT(*), 700) AS n, MAX(text) AS text FROM orders GROUP BY usr)
  WHERE CHAR_LENGTH(text) > 0 GROUP BY n;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
