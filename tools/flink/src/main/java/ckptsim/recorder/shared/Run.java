package ckptsim.recorder.shared;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import org.apache.flink.runtime.jobgraph.JobGraph;

/** One run of one variant, on a cluster of its own. Making one only checks its job's file. */
public interface Run {
    /**
     * What a run gave.
     *
     * @param figures its entry in the recording's "runs"
     * @param dump its REST replies
     * @param log the JobManager's log, or null
     */
    record Result(JsonNode figures, JsonNode dump, JsonNode log) {}

    /** About how long it takes. */
    Duration length();

    /** Builds the job, and starts nothing. */
    JobGraph plan() throws Exception;

    /** Does the heavy work, before any of the runs that share the machine starts. */
    default void prepare() throws Exception {}

    Result record(JobGraph graph) throws Exception;

    /** Ends what prepare started, even if that failed halfway. */
    default void stop() throws InterruptedException {}
}
