package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.diagnosis.result.Shuffle;
import dev.stagedoctor.run.PlanNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows a key expression down to the scan that supplies it, for its name, type and table. */
final class Lineage {
    private static final Pattern ORDERING = Pattern.compile(" (ASC|DESC)( NULLS (FIRST|LAST))?$");
    private static final Pattern CAST =
            Pattern.compile("(?:ansi_|gpu)?cast\\((.+) as ([a-z_]+(?:\\(\\d+(?:,\\d+)?\\))?)\\)");
    private static final Pattern NORMALIZED =
            Pattern.compile("(?:gpu)?knownfloatingpointnormalized\\((?:gpu)?normalizenanandzero\\((.+)\\)\\)");
    private static final Pattern GENERATED_NAME = Pattern.compile("_(w\\d+|groupingexpression|expr\\d*)#.*");
    private static final String NAMELESS = "expression";
    private static final int MAX_RENAMES = 20;

    private Lineage() {}

    /** The keys of a list such as a shuffle's or a join's, looked up in the plan under it. */
    static List<Column> columns(String expressions, PlanNode under) {
        Map<String, Column> distinct = new LinkedHashMap<>();
        for (String expression : PlanText.expressions(expressions)) {
            String unordered = expression.indexOf(' ') < 0
                    ? expression
                    : ORDERING.matcher(expression).replaceFirst("");
            Column column = trace(unordered, under, 0);
            // A null-safe join hashes two expressions of each column.
            distinct.putIfAbsent(column.attribute(), column);
        }
        return List.copyOf(distinct.values());
    }

    private static Column trace(String expression, PlanNode under, int renames) {
        if (PlanText.isAttribute(expression)) {
            return attribute(expression, under, renames);
        }
        Matcher normalized = NORMALIZED.matcher(expression);
        if (normalized.matches() && PlanText.isAttribute(normalized.group(1))) {
            return attribute(normalized.group(1), under, renames);
        }
        Matcher cast = CAST.matcher(expression);
        if (cast.matches() && PlanText.isAttribute(cast.group(1))) {
            Column column = attribute(cast.group(1), under, renames);
            return rekey(
                    column, column.key().column(), cast.group(2), column.key().computed());
        }
        // Literals are printed unquoted and can look like a column, so only one that a scan supplies is named.
        return PlanText.SIMPLE_ATTRIBUTE
                .matcher(expression)
                .results()
                .filter(match -> find(under, node -> Scans.supplies(node, match.group())) != null)
                .findFirst()
                .map(match -> attribute(match.group(), under, renames))
                .map(column -> rekey(column, column.key().column(), null, true))
                .orElse(new Column(new Shuffle.Key(NAMELESS, null, true), expression, null, NAMELESS));
    }

    private static Column attribute(String attribute, PlanNode under, int renames) {
        String name = PlanText.nameOf(attribute);
        String suffixType = attribute.endsWith("L") ? "bigint" : null;
        PlanNode origin = find(
                under,
                node -> node.text().contains(attribute)
                        && (Scans.supplies(node, attribute) || aliasEnd(node, attribute) > 0));
        if (origin != null && Scans.supplies(origin, attribute)) {
            String type = suffixType != null ? suffixType : Scans.typeOf(origin, name);
            return new Column(new Shuffle.Key(name, type, false), attribute, Scans.table(origin), name);
        }
        Column opaque = new Column(new Shuffle.Key(name, suffixType, false), attribute, null, name);
        if (origin == null || renames == MAX_RENAMES) {
            return opaque;
        }
        List<String> before =
                PlanText.split(PlanText.after(origin.text().substring(0, aliasEnd(origin, attribute)), "["), ", ");
        Column source = before.isEmpty() ? opaque : trace(before.get(before.size() - 1), origin, renames + 1);
        if (GENERATED_NAME.matcher(attribute).matches()) {
            return new Column(source.key(), attribute, source.table(), source.sourceName());
        }
        if (source.key().computed()) {
            return opaque;
        }
        String type = suffixType != null ? suffixType : source.key().type();
        return new Column(new Shuffle.Key(name, type, false), attribute, source.table(), source.sourceName());
    }

    private static Column rekey(Column column, String name, @Nullable String type, boolean computed) {
        return new Column(
                new Shuffle.Key(name, type, computed), column.attribute(), column.table(), column.sourceName());
    }

    /** Where the expression that the node names as this attribute ends, or -1. */
    private static int aliasEnd(PlanNode node, String attribute) {
        int at = node.text().indexOf(" AS " + attribute + ",");
        return at >= 0 ? at : node.text().indexOf(" AS " + attribute + "]");
    }

    /** A union's rows come from all its branches, so the search does not enter one. */
    private static @Nullable PlanNode find(PlanNode node, Predicate<PlanNode> wanted) {
        if (wanted.test(node)) {
            return node;
        }
        for (PlanNode child : NodeKind.of(node) == NodeKind.UNION ? List.<PlanNode>of() : node.children()) {
            PlanNode found = find(child, wanted);
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
