package ckptsim.recorder.probe;

import ckptsim.recorder.support.Pacer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Spends the vertex's cost on each input record, then emits its share of output records. */
final class PacedOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<byte[], byte[]>,
                TwoInputStreamOperator<byte[], byte[], byte[]>,
                Triggerable<Integer, Long> {
    private final Scenario.Vertex vertex;
    private final String run;
    private final long failAt;
    private transient Pacer pacer;
    private transient Meter meter;
    private transient InternalTimerService<Long> timers;
    private transient long cost;
    private transient long opened;
    private transient boolean doomed;
    private transient long windowEnd;
    private transient double outputOwed;

    PacedOperator(Scenario.Vertex vertex, String run, long failAt) {
        this.vertex = vertex;
        this.run = run;
        this.failAt = failAt;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        if (vertex.state() > 0) {
            context.getOperatorStateStore()
                    .getListState(new ListStateDescriptor<>("state", BytePrimitiveArraySerializer.INSTANCE))
                    .update(List.of(new byte[vertex.state()]));
        }
    }

    @Override
    public void open() throws Exception {
        super.open(); // sets up the watermark processor that makes timers interruptible
        var task = getRuntimeContext().getTaskInfo();
        pacer = new Pacer(1);
        meter = Meter.of(run, vertex.name());
        cost = vertex.cost()[task.getIndexOfThisSubtask()];
        opened = System.nanoTime();
        doomed = failAt > 0 && task.getAttemptNumber() == 0 && task.getIndexOfThisSubtask() == 0;
        if (vertex.window() != null) {
            timers = getInternalTimerService("window", LongSerializer.INSTANCE, this);
        }
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        TimeUnit.NANOSECONDS.sleep(vertex.sync());
    }

    @Override
    public void processElement(StreamRecord<byte[]> record) throws Exception {
        if (doomed && System.nanoTime() - opened > failAt) {
            throw new IllegalStateException("failure ordered by the scenario");
        }
        if (timers != null && System.currentTimeMillis() >= windowEnd) {
            turnWindow();
        }
        pacer.spend(cost);
        meter.count();
        for (outputOwed += vertex.selectivity(); outputOwed >= 1; outputOwed--) {
            emit();
        }
    }

    /** Opens the wall clock's current window, one timer per result, and fires the one before it. */
    private void turnWindow() throws Exception {
        long every = vertex.window().every() / 1_000_000;
        long ended = windowEnd;
        windowEnd = (System.currentTimeMillis() / every + 1) * every;
        for (long result = 0; result < vertex.window().records(); result++) {
            timers.registerEventTimeTimer(result, windowEnd);
        }
        processWatermark(new Watermark(ended));
    }

    /** Overrides a method that only Flink 2.x has. */
    public boolean useInterruptibleTimers() {
        return vertex.window() != null && vertex.window().interruptible();
    }

    @Override
    public void onEventTime(InternalTimer<Integer, Long> timer) {
        emit();
    }

    private void emit() {
        output.collect(new StreamRecord<>(Records.of(vertex.recordSize())));
    }

    @Override
    public void onProcessingTime(InternalTimer<Integer, Long> timer) {}

    @Override
    public void processElement1(StreamRecord<byte[]> record) throws Exception {
        processElement(record);
    }

    @Override
    public void processElement2(StreamRecord<byte[]> record) throws Exception {
        processElement(record);
    }
}
