description: An asynchronous SQL function behind a deduplication.
taskmanagers: 2
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [1000, 1000, 1000, 1000], backlog-seconds: 3600, text: 300}
sql: |
  CREATE TABLE scored (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO scored SELECT ASYNC_LOOKUP(usr, 9000), text
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen) AS n FROM (SELECT *, PROCTIME() AS seen FROM orders)) WHERE n = 1;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  wider: {parallelism.default: 4}
