package ckptsim.recorder.field.jobs;

import ckptsim.recorder.field.Parts;
import ckptsim.recorder.field.Remote;
import ckptsim.recorder.shared.Event;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Jobs with a sink of their own. They need Flink 2. */
public final class CustomSinkJobs {
    public static void committingSink(Parts p) {
        p.read("orders")
                .keyBy(e -> e.usr)
                .map(Remote.each(700))
                .name("Enrich")
                .sinkTo(new Transactions())
                .name("Ledger");
    }

    public static void bulkWriter(Parts p) {
        p.read("orders").rebalance().sinkTo(new Bulks()).name("Index");
    }

    /** A sink that sends 600 records at a time, and the rest when it is flushed. */
    static final class Bulks implements Sink<Event> {
        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) {
            Remote remote = new Remote();
            return new SinkWriter<>() {
                private int held;

                @Override
                public void write(Event e, Context context) {
                    if (++held == 600) {
                        flush(false);
                    }
                }

                @Override
                public void flush(boolean endOfInput) {
                    remote.call(held * 1000.0);
                    held = 0;
                }

                @Override
                public void close() {}
            };
        }
    }

    /** A two-phase sink whose commit takes 1.2 s. */
    static final class Transactions implements Sink<Event>, SupportsCommitter<String> {
        @Override
        public CommittingSinkWriter<Event, String> createWriter(WriterInitContext context) {
            return new CommittingSinkWriter<>() {
                @Override
                public void write(Event e, Context context) {}

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public Collection<String> prepareCommit() {
                    return List.of("transaction");
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public Committer<String> createCommitter(CommitterInitContext context) {
            Remote remote = new Remote();
            return new Committer<>() {
                @Override
                public void commit(Collection<CommitRequest<String>> requests) {
                    for (int step = 0; step < 12; step++) {
                        remote.call(100_000);
                    }
                }

                @Override
                public void close() {}
            };
        }

        @Override
        public SimpleVersionedSerializer<String> getCommittableSerializer() {
            return new SimpleVersionedSerializer<>() {
                @Override
                public int getVersion() {
                    return 1;
                }

                @Override
                public byte[] serialize(String name) {
                    return name.getBytes();
                }

                @Override
                public String deserialize(int version, byte[] bytes) {
                    return new String(bytes);
                }
            };
        }
    }
}
