package ckptsim.recorder.field;

import ckptsim.recorder.shared.Event;
import ckptsim.recorder.shared.TopicShape;
import java.security.MessageDigest;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** What the jobs are built from. A file sink writes to the folder {@code files}. */
public record Parts(StreamExecutionEnvironment env, Map<String, TopicShape> topics, Path files) {
    public SingleOutputStreamOperator<Event> read(String topic) {
        return env.fromSource(
                new Log(topics.get(topic)),
                WatermarkStrategy.forMonotonousTimestamps(),
                topic,
                TypeInformation.of(Event.class));
    }

    public static DataStreamSink<Event> write(DataStream<Event> stream, String name) {
        return stream.sinkTo(new DiscardingSink<>()).name(name);
    }

    /** Computes rather than waits. */
    public static MapFunction<Event, Event> digest(int rounds) {
        return e -> {
            MessageDigest sha = MessageDigest.getInstance("SHA-512");
            byte[] bytes = e.text.getBytes();
            for (int i = 0; i < rounds; i++) {
                bytes = sha.digest(bytes);
            }
            e.amount += bytes[0];
            return e;
        };
    }
}
