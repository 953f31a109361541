description: One topic feeds a plain copy, a filtered slow table and a top-N.
config:
  parallelism.default: 3
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [600, 600, 600], backlog-seconds: 3600, text: 400}
sql: |
  CREATE TABLE everything (id BIGINT, text STRING) WITH ('connector' = 'blackhole');
  CREATE TABLE big (usr BIGINT, n BIGINT) WITH ('connector' = 'blackhole');
  CREATE TABLE best (item BIGINT, amount DOUBLE, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO everything SELECT id, text FROM orders;
  INSERT INTO big SELECT LOOKUP(usr, 3000), COUNT(*) FROM orders WHERE amount > 60 GROUP BY usr;
  INSERT INTO best SELECT item, amount, text FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY item ORDER BY amount DESC) AS n FROM orders) WHERE n <= 2;
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  debloated: {taskmanager.network.memory.buffer-debloat.enabled: true, taskmanager.network.memory.buffer-debloat.target: 300ms}
