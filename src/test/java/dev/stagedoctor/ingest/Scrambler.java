package dev.stagedoctor.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes events again as any JSON tool might, with text in them that is meant to mislead a reader which skips. */
final class Scrambler {
    private static final List<String> PIECES = List.of(
            "\"",
            "\\",
            "\\\\",
            "\\\"",
            "]",
            "[",
            "}",
            "{",
            "]}",
            ",",
            ":",
            "\n",
            "\r",
            "\t",
            " ",
            "é",
            "ۛ¢",
            "日本",
            "😀",
            "|",
            "abcdefg",
            "\"Event\":\"SparkListenerApplicationEnd\"",
            "]},\"Task Metrics\":{\"Executor Run Time\":1}",
            "\\u0022",
            "]},",
            "],");
    private static final Set<String> FREE_TEXT =
            Set.of("simpleString", "Stage Name", "App Name", "Host", "physicalPlanDescription", "Details");

    private final Random random;
    private final boolean shufflesKeys;
    private final boolean addsSpaces;

    Scrambler(long seed) {
        random = new Random(seed);
        shufflesKeys = seed % 2 == 0;
        addsSpaces = seed % 3 == 0;
    }

    String rewrite(String line) {
        JsonNode event = TreeReader.tree(line);
        disturb(event);
        StringBuilder out = new StringBuilder();
        write(event, out);
        return out + (random.nextInt(4) == 0 ? "\r" : "");
    }

    private String text() {
        return IntStream.range(0, random.nextInt(5))
                .mapToObj(unused -> PIECES.get(random.nextInt(PIECES.size())))
                .collect(Collectors.joining());
    }

    private void disturb(JsonNode node) {
        node.forEach(this::disturb);
        if (!(node instanceof ObjectNode object)) {
            return;
        }
        for (String key : FREE_TEXT.stream().sorted().toList()) {
            if (object.has(key) && random.nextInt(3) == 0) {
                object.put(key, text());
            }
        }
        if (object.get("Accumulables") instanceof ArrayNode list) {
            ObjectNode user = list.insertObject(random.nextInt(list.size() + 1))
                    .put("ID", 999_999)
                    .put("Name", text())
                    .put("Update", text());
            user.putArray("Value").add(text()).addArray().addObject().put(text(), -1.5e300);
        }
        if (random.nextInt(10) == 0) {
            object.putObject("vendor " + text())
                    .put("Event", text())
                    .putNull("Stage ID")
                    .putArray(text())
                    .add(true)
                    .addObject();
        }
    }

    private void write(JsonNode node, StringBuilder out) {
        space(out);
        if (node.isObject()) {
            List<Map.Entry<String, JsonNode>> entries = new ArrayList<>(node.properties());
            if (shufflesKeys) {
                Collections.shuffle(entries, random);
            }
            out.append('{');
            for (int index = 0; index < entries.size(); index++) {
                write(new TextNode(entries.get(index).getKey()), out.append(index == 0 ? "" : ","));
                write(entries.get(index).getValue(), out.append(':'));
            }
            space(out).append('}');
        } else if (node.isArray()) {
            out.append('[');
            for (int index = 0; index < node.size(); index++) {
                write(node.get(index), out.append(index == 0 ? "" : ","));
            }
            space(out).append(']');
        } else if (node.isTextual() && !node.asText().matches("\\d+") && random.nextInt(50) == 0) {
            out.append(node.asText()
                    .chars()
                    .mapToObj(unit -> "\\u%04x".formatted(unit))
                    .collect(Collectors.joining("", "\"", "\"")));
        } else {
            out.append(node);
        }
        space(out);
    }

    private StringBuilder space(StringBuilder out) {
        return addsSpaces && random.nextInt(3) == 0 ? out.append(random.nextBoolean() ? " " : " \t ") : out;
    }
}
