package dev.mart.bench.workload;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.random.RandomGenerator;

/// The queries of a script, over another workload's tables and files.
public final class ScriptedWorkload implements Workload {
    private final Workload data;
    private final QueryScript script;

    public ScriptedWorkload(Workload data, String resource) {
        this.data = data;
        script = QueryScript.read(resource);
    }

    @Override
    public String name() {
        return data.name();
    }

    @Override
    public String schema() {
        return data.schema();
    }

    @Override
    public List<String> tables() {
        return data.tables();
    }

    @Override
    public void write(String table, OutputStream out) throws IOException {
        data.write(table, out);
    }

    @Override
    public String copyOptions() {
        return data.copyOptions();
    }

    @Override
    public List<String> queryNames() {
        return script.names();
    }

    @Override
    public String query(String name, RandomGenerator random) {
        return script.query(name, random);
    }
}
