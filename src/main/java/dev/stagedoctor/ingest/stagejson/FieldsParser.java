package dev.stagedoctor.ingest.stagejson;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.stagedoctor.ingest.TaskEnding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one object into {@link Fields}, within a bounded amount of memory. */
final class FieldsParser {
    private static final int MOST_KEYS = 500;
    private static final int MOST_QUANTILES = 1001;
    private static final int DEEPEST_GROUP = 2;
    private static final Set<String> GROUPS = Stream.concat(
                    Stream.of("taskMetrics", "taskMetricsDistributions"),
                    MetricNames.ALL.stream().map(MetricNames::group))
            .collect(Collectors.toUnmodifiableSet());
    private static final Set<String> LONG_TEXTS_NOT_NEEDED = Set.of("details", "description");

    /** Takes the values that are too large to hold. */
    interface Bulk {
        Bulk NONE = key -> false;

        /** Whether it has read the value, at whose first token the parser stands. */
        boolean read(String key) throws IOException;
    }

    private final JsonParser json;

    FieldsParser(JsonParser json) {
        this.json = json;
    }

    /** Reads the object at whose first token the parser stands. */
    Fields read(Bulk bulk) throws IOException {
        return read(bulk, 0);
    }

    private Fields read(Bulk bulk, int depth) throws IOException {
        JsonLocation start = json.currentTokenLocation();
        Fields fields = new Fields(start.getLineNr(), start.getColumnNr());
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (token.isStructStart() && bulk.read(key)) {
                fields.put(key, true);
            } else if (token == JsonToken.START_OBJECT && depth < DEEPEST_GROUP && GROUPS.contains(key)) {
                fields.put(key, read(Bulk.NONE, depth + 1));
            } else if (token == JsonToken.START_ARRAY) {
                fields.put(key, readNumbers());
            } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL && !LONG_TEXTS_NOT_NEEDED.contains(key)) {
                fields.put(key, readScalar(token));
            } else {
                json.skipChildren();
            }
            if (fields.size() > MOST_KEYS) {
                throw fields.error("has more than " + MOST_KEYS + " keys, so it is no stage or task");
            }
        }
        return fields;
    }

    private Object readScalar(JsonToken token) throws IOException {
        if (token.isBoolean()) {
            return json.getBooleanValue();
        }
        if (token == JsonToken.VALUE_STRING) {
            return new String(
                    json.getTextCharacters(),
                    json.getTextOffset(),
                    Math.min(json.getTextLength(), TaskEnding.FAILURE_CHARS));
        }
        double number = json.getDoubleValue();
        if (number == Math.rint(number) && Math.abs(number) < Long.MAX_VALUE) {
            return json.getLongValue();
        }
        return number;
    }

    private List<Double> readNumbers() throws IOException {
        List<Double> numbers = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.currentToken().isScalarValue() && numbers.size() < MOST_QUANTILES) {
                numbers.add(
                        json.currentToken() == JsonToken.VALUE_NULL ? Double.NaN : json.getValueAsDouble(Double.NaN));
            }
            json.skipChildren();
        }
        return numbers;
    }
}
