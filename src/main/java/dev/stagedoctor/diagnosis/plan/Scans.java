package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.diagnosis.result.Table;
import dev.stagedoctor.run.PlanNode;
import dev.stagedoctor.run.SqlMetric;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads tables, formats and column types off scan and write nodes. A path can hold secrets, so only its last name is kept. */
final class Scans {
    private static final Pattern TABLE_NAME = Pattern.compile("[\\p{L}\\w]+(\\.[\\p{L}\\w]+){0,3}");
    private static final Pattern FOLDER_NAME = Pattern.compile("([A-Za-z_]\\w*)(\\.[a-z.]+)?");
    private static final Pattern JDBC_TABLE = Pattern.compile("JDBCRelation\\(([\\w.]+)\\)");
    private static final Pattern QUOTED_TABLE = Pattern.compile("`\\w+`(\\.`\\w+`)+");
    private static final Pattern SIMPLE_TYPE = Pattern.compile("[a-z_]+(\\(\\d+(,\\d+)?\\))?(?=[,>])");
    private static final List<String> FORMATS = List.of("parquet", "orc", "csv", "json", "text", "avro", "hive");

    private Scans() {}

    static boolean supplies(PlanNode node, String attribute) {
        String text = node.text();
        int at = text.indexOf(attribute);
        int end = at + attribute.length();
        return at > 0
                && end < text.length()
                && "[, ".indexOf(text.charAt(at - 1)) >= 0
                && ",]".indexOf(text.charAt(end)) >= 0
                && NodeKind.of(node) == NodeKind.SCAN;
    }

    /** The type of a top-level column. Only file scans log their schema. */
    static @Nullable String typeOf(PlanNode scan, String column) {
        String schema = scan.metadata().getOrDefault("ReadSchema", "");
        int depth = 0;
        for (int at = 0; at < schema.length(); at++) {
            char character = schema.charAt(at);
            depth += character == '<' ? 1 : character == '>' ? -1 : 0;
            if (depth == 1 && (character == '<' || character == ',') && schema.startsWith(column + ":", at + 1)) {
                Matcher type = SIMPLE_TYPE.matcher(schema).region(at + column.length() + 2, schema.length());
                return type.lookingAt() ? type.group() : null;
            }
        }
        return null;
    }

    static Table table(PlanNode scan) {
        Matcher jdbc = JDBC_TABLE.matcher(scan.name());
        if (scan.name().contains("JDBCRelation")) {
            return new Table(jdbc.find() ? parts(jdbc.group(1)) : List.of(), "jdbc", List.of());
        }
        List<String> words = PlanText.split(scan.name().strip(), " ");
        String last = words.get(words.size() - 1);
        boolean named = words.size() > (words.get(0).contains("BatchScan") ? 1 : 2)
                && TABLE_NAME.matcher(last).matches()
                && !FORMATS.contains(last);
        String location = scan.metadata().getOrDefault("Location", "");
        List<String> name =
                named ? parts(last) : folder(PlanText.after(location, "[").split(", ", 2)[0]);
        return new Table(name, format(scan, words, location), partitionColumns(scan));
    }

    /** The target of an {@code InsertIntoHadoopFsRelationCommand}: its path, a flag, and its partition columns if any. */
    static Table written(PlanNode write) {
        List<String> arguments = PlanText.arguments(write.text().replaceFirst("^Execute ", ""));
        List<String> partitionColumns = arguments.stream()
                .limit(4)
                .filter(argument -> argument.startsWith("["))
                .flatMap(argument -> PlanText.expressions(PlanText.unwrap(argument)).stream())
                .filter(PlanText::isAttribute)
                .map(PlanText::nameOf)
                .toList();
        List<String> name = arguments.stream()
                .filter(argument -> QUOTED_TABLE.matcher(argument).matches())
                .findFirst()
                .map(quoted -> parts(quoted.replace("`", "")))
                .orElse(arguments.isEmpty() ? List.of() : folder(arguments.get(0)));
        return new Table(name, knownFormat(arguments), partitionColumns);
    }

    private static @Nullable String format(PlanNode scan, List<String> words, String location) {
        if (location.contains("Delta") || location.contains("Tahoe")) {
            return "delta";
        }
        boolean iceberg = scan.metrics().containsKey(SqlMetric.ICEBERG_FILES_READ)
                || scan.text().contains("groupedBy=");
        return iceberg ? "iceberg" : knownFormat(words);
    }

    private static @Nullable String knownFormat(List<String> words) {
        return words.stream()
                .map(word -> word.toLowerCase(Locale.ROOT))
                .filter(FORMATS::contains)
                .findFirst()
                .orElse(null);
    }

    /** The columns that a file scan returns without reading them from its files. */
    private static List<String> partitionColumns(PlanNode scan) {
        String schema = scan.metadata().get("ReadSchema");
        if (schema == null || !schema.endsWith(">") || schema.contains(" more field")) {
            return List.of();
        }
        return PlanText.expressions(PlanText.after(scan.text(), "[")).stream()
                .filter(PlanText::isAttribute)
                .map(PlanText::nameOf)
                .filter(name -> !schema.contains("<" + name + ":") && !schema.contains("," + name + ":"))
                .toList();
    }

    private static List<String> folder(String path) {
        List<String> names = PlanText.split(path, "/");
        for (int at = names.size() - 1; at > 0; at--) {
            if (!names.get(at).contains("=") && !names.get(at).startsWith("part-")) {
                Matcher name = FOLDER_NAME.matcher(names.get(at));
                return name.matches() && !names.get(at).endsWith("..") ? List.of(name.group(1)) : List.of();
            }
        }
        return List.of();
    }

    private static List<String> parts(String qualifiedName) {
        return PlanText.split(qualifiedName, ".");
    }
}
