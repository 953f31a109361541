description: A filtered join, then an aggregate in mini-batches.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
  table.exec.mini-batch.enabled: true
  table.exec.mini-batch.allow-latency: 1s
  table.exec.mini-batch.size: 800
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, users: 40000}
  users: {rates: [100, 100], backlog-seconds: 100, users: 40000}
sql: |
  CREATE TABLE totals (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT o.item, SUM(o.amount) FROM (SELECT LOOKUP(item, 500) AS item, amount, usr FROM orders WHERE amount > 50) o
  LEFT JOIN users u ON o.usr = u.usr GROUP BY o.item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
