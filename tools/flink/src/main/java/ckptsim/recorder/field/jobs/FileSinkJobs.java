package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import java.time.Duration;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.sink.compactor.ConcatFileCompactor;
import org.apache.flink.connector.file.sink.compactor.FileCompactStrategy;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** Jobs that write through Flink's FileSink. */
public final class FileSinkJobs {
    public static void fileSink(Parts p) {
        var sink = FileSink.forRowFormat(p.files(), new SimpleStringEncoder<String>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build());
        p.read("orders")
                .keyBy(e -> e.usr)
                .map(Remote.each(800))
                .name("Enrich")
                .map(e -> e.id + "," + e.amount)
                .name("Format")
                .sinkTo(sink.build())
                .name("Files");
    }

    public static void compaction(Parts p) {
        var sink = FileSink.forRowFormat(p.files(), new SimpleStringEncoder<String>())
                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                .enableCompact(
                        FileCompactStrategy.Builder.newBuilder()
                                .enableCompactionOnCheckpoint(2)
                                .build(),
                        new ConcatFileCompactor());
        p.read("orders")
                .rebalance()
                .map(Remote.each(1100))
                .name("Mask")
                .map(e -> e.id + "," + e.usr)
                .name("Format")
                .sinkTo(sink.build())
                .name("Lake")
                .uid("lake");
    }

    public static void windowFiles(Parts p) {
        var sink = FileSink.forRowFormat(p.files(), new SimpleStringEncoder<String>());
        var sums = p.read("orders")
                .keyBy(e -> e.item)
                .window(TumblingEventTimeWindows.of(Duration.ofSeconds(3)))
                .sum("amount")
                .name("Sum");
        sums.map(Remote.each(1000))
                .name("Lookup")
                .map(e -> e.item + "," + e.amount)
                .name("Format")
                .sinkTo(sink.build())
                .name("Files");
    }
}
