package ckptsim.recorder.probe;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Builds a scenario's job: one unchained Flink vertex for each of its vertices. */
final class Graph {
    private static final TypeInformation<byte[]> BYTES = PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

    static JobGraph build(Scenario scenario, Configuration config, String run) {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(config);
        env.disableOperatorChaining();
        Map<String, DataStream<byte[]>> streams = new HashMap<>();
        for (Scenario.Vertex vertex : scenario.vertices()) {
            boolean last = streams.size() == scenario.vertices().size() - 1;
            PacedOperator operator = new PacedOperator(vertex, run, last ? scenario.failAt() : 0);
            List<DataStream<byte[]>> in = vertex.inputs().stream()
                    .map(input -> partition(streams.get(input.from()), input, env.getMaxParallelism()))
                    .toList();
            var stream =
                    switch (in.size()) {
                        case 0 ->
                            env.fromSource(
                                    new PacedSource(vertex, run), WatermarkStrategy.noWatermarks(), vertex.name());
                        case 1 -> in.get(0).transform(vertex.name(), BYTES, operator);
                        case 2 -> in.get(0).connect(in.get(1)).transform(vertex.name(), BYTES, operator);
                        default -> throw new IllegalArgumentException(vertex.name() + ": at most two inputs");
                    };
            streams.put(vertex.name(), stream.setParallelism(vertex.parallelism()));
        }
        return env.getStreamGraph().getJobGraph();
    }

    private static DataStream<byte[]> partition(DataStream<byte[]> stream, Scenario.Input input, int maxParallelism) {
        return switch (input.partition()) {
            case "hash" ->
                stream.keyBy(
                        input.keys() == null
                                ? Records.keys(input.weights(), maxParallelism)
                                : Records.keys(input.keys()),
                        Types.INT);
            case "rebalance" -> stream.rebalance();
            case "rescale" -> stream.rescale();
            case "forward" -> stream.forward();
            case "broadcast" -> stream.broadcast();
            case "shuffle" -> stream.shuffle();
            case "global" -> stream.global();
            default -> throw new IllegalArgumentException("unknown partition " + input.partition());
        };
    }
}
