package dev.stagedoctor.ingest.eventlog;

import dev.stagedoctor.ingest.json.Json;

/** An executor's peak memory in bytes. Zero means that it was not sampled. */
record Peaks(long heap, long resident) {
    static final Peaks NONE = new Peaks(0, 0);

    static Peaks parse(Json json) {
        long heap = 0;
        long resident = 0;
        for (String key = json.firstKey(); key != null; key = json.nextKey()) {
            switch (key) {
                case "JVMHeapMemory" -> heap = Math.max(0, json.amount());
                case "ProcessTreeJVMRSSMemory", "ProcessTreePythonRSSMemory", "ProcessTreeOtherRSSMemory" ->
                    resident += Math.max(0, json.amount());
                default -> json.skip();
            }
        }
        return new Peaks(heap, resident);
    }

    boolean wasSampled() {
        return heap > 0 || resident > 0;
    }

    Peaks max(Peaks other) {
        return new Peaks(Math.max(heap, other.heap), Math.max(resident, other.resident));
    }
}
