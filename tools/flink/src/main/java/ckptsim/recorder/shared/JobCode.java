package ckptsim.recorder.shared;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Turns a file's "java" or "sql" into a job. */
public final class JobCode {
    /**
     * Calls the method of that name, in any class of the package "jobs" beside the class of the parts. A prefix up to a
     * dot is ignored, so that a method can move without a change to a recorded job's file.
     */
    public static void addJava(String name, Record parts) throws ReflectiveOperationException, URISyntaxException {
        String wanted = name.substring(name.lastIndexOf('.') + 1);
        String jobs = parts.getClass().getPackageName() + ".jobs";
        List<Method> found = new ArrayList<>();
        for (String file : new File(parts.getClass().getResource("jobs").toURI()).list()) {
            Stream.of(Class.forName(jobs + "." + file.replace(".class", "")).getMethods())
                    .filter(method -> method.getName().equals(wanted))
                    .forEach(found::add);
        }
        if (found.size() != 1) {
            throw new IllegalArgumentException(
                    "on this Flink, %s has %d methods named %s".formatted(jobs, found.size(), wanted));
        }
        found.get(0).invoke(null, parts);
    }

    public static StreamTableEnvironment tables(StreamExecutionEnvironment env, Configuration config) {
        return StreamTableEnvironment.create(
                env, EnvironmentSettings.newInstance().withConfiguration(config).build());
    }

    /** Makes one job of all the script's INSERT statements. */
    public static void addSql(StreamTableEnvironment tables, String script) {
        var inserts = tables.createStatementSet();
        for (String statement : script.split(";")) {
            if (statement.strip().startsWith("INSERT")) {
                inserts.addInsertSql(statement);
            } else if (!statement.isBlank()) {
                tables.executeSql(statement);
            }
        }
        inserts.attachAsDataStream();
    }

    public static JobGraph graph(StreamExecutionEnvironment env, String name) {
        var graph = env.getStreamGraph();
        graph.setJobName(name);
        return graph.getJobGraph();
    }
}
