description: A regular join of two lagging topics, and totals of its results for a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000], backlog-seconds: 3600, text: 150}
  shipments: {rates: [1000, 1000], backlog-seconds: 3600, users: 9000, text: 300}
sql: |
  CREATE TABLE totals (item BIGINT, n BIGINT, latest STRING) WITH ('connector' = 'blackhole');
  INSERT INTO totals SELECT LOOKUP(o.item, 1300), COUNT(*), LAST_VALUE(s.text) FROM orders o JOIN shipments s ON o.id = s.id GROUP BY o.item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
