description: Cumulating windows keep up, and the best items of each go to a slow table.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 300], items: 3000}
sql: |
  CREATE TABLE best (item BIGINT, amount DOUBLE) WITH ('connector' = 'blackhole');
  CREATE VIEW sums AS SELECT item, window_start, window_end, SUM(amount) AS amount
  FROM TABLE(CUMULATE(TABLE orders, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND)) GROUP BY item, window_start, window_end;
  INSERT INTO best SELECT LOOKUP(item, 1500), amount
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end, MOD(item, 100) ORDER BY amount DESC) AS n FROM sums) WHERE n <= 20;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
