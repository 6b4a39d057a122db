package dev.stagedoctor.pipeline;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A gate as plain text. */
public final class GateText {
    /** A name from a log must not start a line of its own, or steer a terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}]");

    private GateText() {}

    public static String render(Gate gate) {
        return "Gate: " + gate.status() + "\n"
                + lines(gate)
                        .map(line -> "- " + CONTROL.matcher(line).replaceAll(" ") + "\n")
                        .collect(Collectors.joining());
    }

    /** One sentence or two for each violation and each accepted finding. They hold names from the log, unescaped. */
    public static Stream<String> lines(Gate gate) {
        return Stream.concat(
                gate.violations().stream()
                        .map(broken ->
                                broken.detail() + (broken.finding() == null ? "" : " Finding id: " + broken.finding())),
                gate.accepted().stream()
                        .map(known -> known.finding() + " is accepted until " + known.until() + ": " + known.reason()));
    }
}
