description: A deduplication on the heap that keeps every row, with no TTL, and keeps up.
taskmanagers: 1
config:
  parallelism.default: 2
  execution.checkpointing.interval: 3s
topics:
  clicks: {rates: [300, 300], text: 700}
sql: |
  CREATE TABLE lasts (id BIGINT, segment BIGINT, text STRING, PRIMARY KEY (id) NOT ENFORCED)
  WITH ('connector' = 'upsert-kafka', $OUTPUT, 'key.format' = 'json', 'value.format' = 'json');
  INSERT INTO lasts SELECT id, LOOKUP(usr, millis, 1200), text
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY seen DESC) AS n FROM clicks) WHERE n = 1;
seconds: 200
warm-up-seconds: 40
variants:
  aligned: {}
  unaligned: {execution.checkpointing.unaligned.enabled: true}
