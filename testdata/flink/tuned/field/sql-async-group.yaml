description: An aggregate, whose every update goes through an asynchronous function.
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  orders: {rates: [800, 800], backlog-seconds: 3600, text: 350}
sql: |
  CREATE TABLE latest (usr BIGINT, text STRING) WITH ('connector' = 'blackhole');
  INSERT INTO latest SELECT ASYNC_LOOKUP(usr, 7000), text FROM (SELECT usr, LAST_VALUE(text) AS text FROM orders GROUP BY usr);
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
  timeout: {execution.checkpointing.unaligned.enabled: true, execution.checkpointing.aligned-checkpoint-timeout: 500ms}
