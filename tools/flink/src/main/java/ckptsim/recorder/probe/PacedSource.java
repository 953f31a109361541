package ckptsim.recorder.probe;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.io.InputStatus;

/** Reads a log that starts with the vertex's backlog and grows at the rate of the current phase. */
final class PacedSource extends DataGeneratorSource<byte[]> {
    /** One subtask's share of the log. It outlives a restart, as a Kafka partition does. */
    private static final class Partition {
        final long created = System.nanoTime();
        volatile long committed;
    }

    private static final Map<String, Partition> PARTITIONS = new ConcurrentHashMap<>();
    private final Scenario.Vertex vertex;
    private final String run;

    PacedSource(Scenario.Vertex vertex, String run) {
        super(index -> new byte[0], Long.MAX_VALUE, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
        this.vertex = vertex;
        this.run = run;
    }

    /** When one partition's nth record arrives, in nanoseconds; infinite if it never does. */
    private double arrival(double nth) {
        List<Scenario.Phase> phases = vertex.phases();
        for (int i = 0; ; i++) {
            Scenario.Phase phase = phases.get(i);
            double perNano = phase.rate() / vertex.parallelism() / 1e9;
            double arrives = phase.at() + nth / perNano;
            if (i == phases.size() - 1 || arrives <= phases.get(i + 1).at()) {
                return arrives;
            }
            nth -= perNano * (phases.get(i + 1).at() - phase.at());
        }
    }

    @Override
    public SourceReader<byte[], NumberSequenceSplit> createReader(SourceReaderContext context) {
        String name = run + "/" + vertex.name() + "/" + context.getIndexOfSubtask();
        Partition partition = PARTITIONS.computeIfAbsent(name, key -> new Partition());
        return new SourceReader<>() {
            private final Meter meter = Meter.of(run, vertex.name());
            private final long backlog = vertex.backlog() / vertex.parallelism();
            private final Map<Long, Long> offsetAt = new HashMap<>();
            private long offset = partition.committed;

            @Override
            public InputStatus pollNext(ReaderOutput<byte[]> out) {
                if (nanosUntilNext() > 0) {
                    return InputStatus.NOTHING_AVAILABLE;
                }
                offset++;
                meter.count();
                out.collect(Records.of(vertex.recordSize() - Records.TIMESTAMP));
                return InputStatus.MORE_AVAILABLE;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                long wait = Math.max(nanosUntilNext(), 4_000_000);
                return new CompletableFuture<Void>().completeOnTimeout(null, wait, TimeUnit.NANOSECONDS);
            }

            private long nanosUntilNext() {
                double arrives = offset < backlog ? 0 : arrival(offset + 1 - backlog);
                return (long) arrives - (System.nanoTime() - partition.created);
            }

            @Override
            public List<NumberSequenceSplit> snapshotState(long checkpointId) {
                offsetAt.put(checkpointId, offset);
                return List.of();
            }

            @Override
            public void notifyCheckpointComplete(long checkpointId) {
                partition.committed = offsetAt.getOrDefault(checkpointId, partition.committed);
            }

            @Override
            public void start() { // reports its lag as Kafka's source does, for an import to read
                if (vertex.phases().size() == 1
                        && Double.isFinite(vertex.phases().get(0).rate())) {
                    double perNano = vertex.phases().get(0).rate() / vertex.parallelism() / 1e9;
                    context.metricGroup()
                            .setPendingRecordsGauge(() ->
                                    backlog + (long) (perNano * (System.nanoTime() - partition.created)) - offset);
                }
            }

            @Override
            public void addSplits(List<NumberSequenceSplit> splits) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {}
        };
    }
}
