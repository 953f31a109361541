package ckptsim.recorder.shared;

import ckptsim.recorder.support.Loopback;
import ckptsim.recorder.support.Rest;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** Runs a job in a MiniCluster: a JobManager and TaskManagers inside this JVM. */
public final class LocalCluster {
    public static final Map<String, String> NETWORK_MEMORY =
            Map.of("taskmanager.memory.network.min", "64mb", "taskmanager.memory.network.max", "64mb");

    /** The slots are those of all TaskManagers together. */
    public static MiniCluster of(Configuration config, int taskManagers, int slots) {
        return new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setCommonBindAddress(Loopback.HOST)
                .setNumTaskManagers(taskManagers)
                .setNumSlotsPerTaskManager((slots + taskManagers - 1) / taskManagers)
                .withRandomPorts()
                .build());
    }

    /** Starts one cluster at a time, which leaves the processors to the runs under way. */
    public static synchronized JobReader start(MiniCluster cluster, JobGraph graph, Runnable onSubmitted)
            throws Exception {
        cluster.start();
        cluster.submitJob(graph).get();
        onSubmitted.run();
        TimeUnit.SECONDS.sleep(1);
        return new JobReader(new Rest(cluster.getRestAddress().get()), "/jobs/" + graph.getJobID());
    }
}
