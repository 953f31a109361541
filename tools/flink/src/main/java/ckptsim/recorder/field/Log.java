package ckptsim.recorder.field;

import ckptsim.recorder.shared.Event;
import ckptsim.recorder.shared.TopicShape;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Stands in for a Kafka topic: partitions that grow at a rate, a backlog, event time by offset, and the
 * pendingRecords metric. Partitions are dealt to the readers in turn. It keeps no offsets, so it cannot restore.
 */
final class Log implements Source<Event, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
    private final NumberSequenceSource formats = new NumberSequenceSource(0, 0);
    private final TopicShape shape;

    Log(TopicShape shape) {
        this.shape = shape;
    }

    @Override
    public SourceReader<Event, NumberSequenceSplit> createReader(SourceReaderContext context) {
        double own = 0;
        for (int p = context.getIndexOfSubtask(); p < shape.rates().length; p += context.currentParallelism()) {
            own += shape.rates()[p];
        }
        double rate = own;
        long origin = System.currentTimeMillis() - (long) (shape.backlogSeconds() * 1000);
        return new SourceReader<>() {
            private volatile long offset;

            private long pending() {
                return (long) ((System.currentTimeMillis() - origin) * rate / 1000) - offset;
            }

            @Override
            public void start() {
                context.metricGroup().setPendingRecordsGauge(this::pending);
            }

            @Override
            public InputStatus pollNext(ReaderOutput<Event> output) {
                if (pending() <= 0) {
                    return InputStatus.NOTHING_AVAILABLE;
                }
                long millis = origin + (long) (offset * 1000 / rate);
                output.collect(
                        Event.of(offset * context.currentParallelism() + context.getIndexOfSubtask(), millis, shape),
                        millis);
                offset++;
                return InputStatus.MORE_AVAILABLE;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return new CompletableFuture<Void>().completeOnTimeout(null, 20, TimeUnit.MILLISECONDS);
            }

            @Override
            public List<NumberSequenceSplit> snapshotState(long checkpoint) {
                return List.of();
            }

            @Override
            public void addSplits(List<NumberSequenceSplit> splits) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {}
        };
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return formats.restoreEnumerator(context, List.of());
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> splits) {
        return createEnumerator(context);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return formats.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>> getEnumeratorCheckpointSerializer() {
        return formats.getEnumeratorCheckpointSerializer();
    }
}
