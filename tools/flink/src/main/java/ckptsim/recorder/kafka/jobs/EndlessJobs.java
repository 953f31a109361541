package ckptsim.recorder.kafka.jobs;

import ckptsim.recorder.kafka.Kafka;
import ckptsim.recorder.kafka.Service;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Jobs whose source never runs dry, so that their buffers are always full. */
public final class EndlessJobs {
    /** Five keys, and records of about 48 bytes. */
    public static void article(Kafka k) {
        var source = new DataGeneratorSource<>(i -> "key-" + i % 5 + " ".repeat(37), Long.MAX_VALUE, Types.STRING);
        Service service = new Service();
        k.env()
                .fromSource(source, WatermarkStrategy.noWatermarks(), "datagen")
                .keyBy(key -> key, Types.STRING)
                .reduce((first, next) -> {
                    service.call(250, 0);
                    return first;
                })
                .name("count-per-key")
                .sinkTo(new DiscardingSink<>());
    }

    public static void inFlight(Kafka k) {
        slowKeyed(k, 200);
    }

    /** The same buffers hold a quarter of the records. */
    public static void inFlightShort(Kafka k) {
        slowKeyed(k, 850);
    }

    /** The first subtask takes five times as long as the others. */
    public static void straggler(Kafka k) {
        Service service = new Service();
        generate(k, 850)
                .rebalance()
                .map(new RichMapFunction<Tuple2<Long, String>, Long>() {
                    @Override
                    public Long map(Tuple2<Long, String> record) {
                        service.call(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0 ? 2500 : 500, 0);
                        return record.f0;
                    }
                })
                .name("Enrich")
                .sinkTo(new DiscardingSink<>());
    }

    private static void slowKeyed(Kafka k, int letters) {
        Service service = new Service();
        generate(k, letters)
                .keyBy(record -> record.f0, Types.LONG)
                .map(record -> {
                    service.call(1500, 0);
                    return record.f0;
                })
                .name("Score")
                .sinkTo(new DiscardingSink<>());
    }

    private static DataStream<Tuple2<Long, String>> generate(Kafka k, int letters) {
        String text = "x".repeat(letters);
        var source = new DataGeneratorSource<Tuple2<Long, String>>(
                i -> Tuple2.of(i, text), Long.MAX_VALUE, Types.TUPLE(Types.LONG, Types.STRING));
        return k.env().fromSource(source, WatermarkStrategy.noWatermarks(), "datagen");
    }
}
