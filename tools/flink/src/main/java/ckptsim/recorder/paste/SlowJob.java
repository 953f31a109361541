package ckptsim.recorder.paste;

import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A backpressured job for Flink 1.18 to 2.2. It sets no option itself: Flink reads them all from
 * the config file in the folder that the first argument names.
 */
public class SlowJob {
    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironmentWithWebUI(
                GlobalConfiguration.loadConfiguration(args[0]));
        env.fromSequence(0, Long.MAX_VALUE / 2)
                .map(n -> n + "x".repeat(400))
                .name("pad")
                .keyBy(String::hashCode)
                .map(new Lookup())
                .name("lookup");
        env.execute("slow-job");
    }

    /** Waits as a call to a database would. */
    static class Lookup implements MapFunction<String, Integer> {
        @Override
        public Integer map(String record) throws InterruptedException {
            TimeUnit.MILLISECONDS.sleep(4);
            return record.length();
        }
    }
}
