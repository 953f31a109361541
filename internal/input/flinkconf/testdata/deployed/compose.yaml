x-flink: &flink
  image: flink:1.18.1-scala_2.12-java11
services:
  kafka:
    image: apache/kafka:3.7.0
    environment: {KAFKA_NODE_ID: 1}
  jobmanager:
    <<: *flink
    command: jobmanager
    environment:
      - |
        FLINK_PROPERTIES=
        jobmanager.rpc.address: jobmanager
        execution.checkpointing.interval: ${INTERVAL:-30s}
        execution.checkpointing.unaligned.enabled: true
        taskmanager.network.memory.buffer-debloat.enabled: true
  worker:
    <<: *flink
    command: taskmanager
    environment:
      FLINK_PROPERTIES: |
        jobmanager.rpc.address: jobmanager
        taskmanager.numberOfTaskSlots: 4
        taskmanager.memory.segment-size: 16kb
