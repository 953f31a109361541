package ckptsim.recorder.probe;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Records are byte arrays that begin with a random draw, from which the key follows. */
final class Records {
    /** Length prefix, stream-element tag and array length. */
    private static final int FRAMING = 4 + 1 + 4;

    /** Flink adds a timestamp to each record of a source. */
    static final int TIMESTAMP = 8;

    static byte[] of(int wireSize) {
        return ByteBuffer.allocate(wireSize - FRAMING)
                .putFloat(ThreadLocalRandom.current().nextFloat())
                .array();
    }

    /** Gives each subtask one key, and draws the keys in proportion to the weights. */
    static KeySelector<byte[], Integer> keys(double[] weights, int configuredMaxParallelism) {
        int parallelism = weights.length;
        int maxParallelism = configuredMaxParallelism > 0
                ? configuredMaxParallelism
                : KeyGroupRangeAssignment.computeDefaultMaxParallelism(parallelism);
        int[] keyOf = new int[parallelism];
        for (int key = 100_000; key > 0; key--) {
            keyOf[KeyGroupRangeAssignment.assignKeyToParallelOperator(key, maxParallelism, parallelism)] = key;
        }
        double total = Arrays.stream(weights).sum();
        return record -> {
            double draw = ByteBuffer.wrap(record).getFloat() * total;
            int subtask = 0;
            while (subtask < parallelism - 1 && (draw -= weights[subtask]) >= 0) {
                subtask++;
            }
            return keyOf[subtask];
        };
    }

    /** Draws the integers from 0, key k with weight 1/(k+1)^zipf. Flink alone decides where each goes. */
    static KeySelector<byte[], Integer> keys(Scenario.Keys keys) {
        double[] cumulative = new double[keys.count()];
        Arrays.setAll(cumulative, key -> Math.pow(key + 1, -keys.zipf()));
        Arrays.parallelPrefix(cumulative, Double::sum);
        return record -> {
            double draw = ByteBuffer.wrap(record).getFloat() * cumulative[cumulative.length - 1];
            int found = Arrays.binarySearch(cumulative, draw);
            return found >= 0 ? found + 1 : -found - 1;
        };
    }
}
