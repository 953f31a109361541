description: An event-time temporal join of a lagging topic with a slower one, for a slow table.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [900, 900], backlog-seconds: 600, items: 500}
  prices: {rates: [30, 30], backlog-seconds: 600, items: 500, text: 40}
sql: |
  CREATE VIEW latest AS SELECT item, amount, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY ts DESC) AS n FROM prices) WHERE n = 1;
  CREATE TABLE priced (id BIGINT, amount DOUBLE, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO priced SELECT o.id, p.amount, o.text FROM (SELECT LOOKUP(id, 700) AS id, item, text, ts FROM orders) o
  LEFT JOIN latest FOR SYSTEM_TIME AS OF o.ts AS p ON o.item = p.item;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
