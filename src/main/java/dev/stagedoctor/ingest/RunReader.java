package dev.stagedoctor.ingest;

import dev.stagedoctor.ingest.container.Allowance;
import dev.stagedoctor.ingest.container.Content;
import dev.stagedoctor.ingest.container.Kind;
import dev.stagedoctor.ingest.eventlog.EventLogReader;
import dev.stagedoctor.run.Run;
import java.nio.file.Path;
import java.util.List;

/** Reads bytes into a run. */
public final class RunReader {
    private final Limits limits;

    public RunReader(Limits limits) {
        this.limits = limits;
    }

    public void check(Input input) {
        try (Content content = Content.open(input, new Allowance(limits, true))) {
            if (!content.kind().isReadable()) {
                throw content.kind().refusal();
            }
        }
    }

    public List<Input> inputsAt(Path path) {
        return List.of(Input.of(path));
    }

    public Run read(Path path) {
        return read(inputsAt(path), ReadOptions.alone());
    }

    public Run read(List<Input> inputs, ReadOptions options) {
        Input input = inputs.get(0);
        try (Content content = Content.open(input, new Allowance(limits, true));
                EventLogReader log = new EventLogReader(limits, options)) {
            if (content.kind() != Kind.EVENT_LOG) {
                throw content.kind().refusal();
            }
            log.read(content, "", true, () -> options.progress().update(content.consumed(), input.size()));
            return log.finish(List.of());
        }
    }
}
