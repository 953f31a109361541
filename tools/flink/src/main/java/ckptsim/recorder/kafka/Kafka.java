package ckptsim.recorder.kafka;

import ckptsim.recorder.shared.Event;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.formats.json.JsonDeserializationSchema;
import org.apache.flink.formats.json.JsonSerializationSchema;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job's topics, through Flink's connector. */
public record Kafka(StreamExecutionEnvironment env, String broker, String suffix) {
    /** Runs share a broker, so each has a suffix of its own. */
    String topic(String name) {
        return name + suffix;
    }

    String output() {
        return topic("results");
    }

    public SingleOutputStreamOperator<Event> read(String input) {
        var source = KafkaSource.<Event>builder()
                .setBootstrapServers(broker)
                .setTopics(topic(input))
                .setGroupId(output())
                .setValueOnlyDeserializer(new JsonDeserializationSchema<>(Event.class))
                .build();
        return env.fromSource(source, WatermarkStrategy.forBoundedOutOfOrderness(Duration.ofSeconds(1)), input);
    }

    public void write(DataStream<Event> stream, String name, DeliveryGuarantee guarantee) {
        var records = KafkaRecordSerializationSchema.<Event>builder()
                .setTopic(output())
                .setValueSerializationSchema(new JsonSerializationSchema<Event>())
                .build();
        stream.sinkTo(KafkaSink.<Event>builder()
                        .setBootstrapServers(broker)
                        .setRecordSerializer(records)
                        .setDeliveryGuarantee(guarantee)
                        .setTransactionalIdPrefix(output())
                        .setProperty("transaction.timeout.ms", "900000")
                        .setProperty("linger.ms", "100")
                        .build())
                .name(name);
    }

    String table(String input) {
        return """
                CREATE TABLE %s (id BIGINT, usr BIGINT, item BIGINT, amount DOUBLE, text STRING, millis BIGINT,
                  seen AS PROCTIME(),
                  ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp', WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
                WITH ('connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s',
                  'properties.group.id' = '%s', 'scan.startup.mode' = 'earliest-offset', 'format' = 'json')
                """.formatted(input, topic(input), broker, output());
    }

    /** What a script's $OUTPUT stands for. */
    String outputOptions() {
        return "'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'properties.linger.ms' = '100'"
                .formatted(output(), broker);
    }
}
