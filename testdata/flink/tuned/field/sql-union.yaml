description: Two topics are united and aggregated, and a slow lookup comes before the shuffle.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [700, 700], backlog-seconds: 3600}
  refunds: {rates: [80, 80], text: 60}
sql: |
  CREATE TABLE totals (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(item, 1100), SUM(amount)
  FROM (SELECT LOOKUP(item, 300) AS item, amount FROM orders UNION ALL SELECT item, -amount FROM refunds) GROUP BY item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
