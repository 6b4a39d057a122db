package dev.stagedoctor.historyserver;

import dev.stagedoctor.diagnosis.result.Units;
import dev.stagedoctor.problem.Refusal;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The History Servers that a team may read. */
@ApplicationScoped
class HistoryServers {
    private final HistoryServerSettings settings;

    HistoryServers(HistoryServerSettings settings) {
        this.settings = settings;
    }

    List<String> names(String team) {
        return settings.servers().entrySet().stream()
                .filter(named -> named.getValue().serves(team))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    Optional<HistoryServer> find(String team, String name) {
        return Optional.ofNullable(settings.servers().get(name))
                .filter(server -> server.serves(team))
                .map(server -> new HistoryServer(name, server));
    }

    HistoryServer require(String team, String name) {
        List<String> known = names(team);
        return find(team, name)
                .orElseThrow(() -> new Refusal(
                        404,
                        "NO_SUCH_HISTORY_SERVER",
                        known.isEmpty()
                                ? "The operator has configured no History Server for your team. Upload the log instead."
                                : "Your team has no History Server of that name. It has " + Units.list(known) + "."));
    }
}
