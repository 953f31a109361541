package ckptsim.recorder.field;

import ckptsim.recorder.shared.Figures;
import ckptsim.recorder.shared.JobCode;
import ckptsim.recorder.shared.JobFile;
import ckptsim.recorder.shared.JobReader;
import ckptsim.recorder.shared.LocalCluster;
import ckptsim.recorder.shared.Replies;
import ckptsim.recorder.shared.Run;
import ckptsim.recorder.support.Json;
import ckptsim.recorder.support.Scratch;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;

/** Runs a job as users write them, in SQL or with the DataStream API, in a MiniCluster. */
public final class FieldRun implements Run {
    private final JobFile job;
    private final String variant;
    private final Scratch scratch;
    private final Duration readAt;
    private final Configuration config;

    public FieldRun(JobFile job, String variant, Scratch scratch, Duration readAt) {
        Json.allowOnly(
                job.root(),
                "description flink-version config variants topics sql java taskmanagers slot-sharing-groups alone");
        this.job = job;
        this.variant = variant;
        this.scratch = scratch;
        this.readAt = readAt;
        Map<String, String> options = new HashMap<>(LocalCluster.NETWORK_MEMORY);
        options.put("metrics.fetcher.update-interval", "1000");
        options.put("execution.checkpointing.dir", uri("checkpoints"));
        config = Configuration.fromMap(job.options(variant, options));
    }

    private String uri(String folder) {
        return scratch.folder().resolve(folder).toUri().toString();
    }

    @Override
    public Duration length() {
        return readAt;
    }

    @Override
    public JobGraph plan() throws Exception {
        Parts parts = new Parts(new StreamExecutionEnvironment(config), job.topics(), new Path(uri("files")));
        if (job.root().has("sql")) {
            var tables = JobCode.tables(parts.env(), config);
            tables.createTemporarySystemFunction("LOOKUP", Remote.Lookup.class);
            tables.createTemporarySystemFunction("ASYNC_LOOKUP", Remote.AsyncLookup.class);
            Schema schema = Schema.newBuilder()
                    .columnByMetadata("ts", DataTypes.TIMESTAMP_LTZ(3), "rowtime")
                    .watermark("ts", "SOURCE_WATERMARK()")
                    .build();
            parts.topics().keySet().forEach(topic -> tables.createTemporaryView(topic, parts.read(topic), schema));
            JobCode.addSql(tables, job.root().get("sql").asText().replace("$SCRATCH", uri("files")));
        } else {
            JobCode.addJava(job.root().get("java").asText(), parts);
        }
        return JobCode.graph(parts.env(), job.name() + "." + variant);
    }

    @Override
    public Result record(JobGraph graph) throws Exception {
        int slots = config.get(CoreOptions.DEFAULT_PARALLELISM)
                * job.root().path("slot-sharing-groups").asInt(1);
        MiniCluster cluster =
                LocalCluster.of(config, job.root().path("taskmanagers").asInt(1), slots);
        try {
            JobReader reader = LocalCluster.start(cluster, graph, () -> {});
            Replies replies =
                    reader.sample(variant, System.currentTimeMillis() + readAt.toMillis(), readAt.toMillis() / 6);
            cluster.cancelJob(graph.getJobID()).get();
            return new Result(Figures.ofSampled(replies), scratch.hideIn(replies.dump()), null);
        } finally {
            cluster.close();
        }
    }
}
