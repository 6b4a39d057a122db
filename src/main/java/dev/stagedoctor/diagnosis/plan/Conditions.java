package dev.stagedoctor.diagnosis.plan;

import dev.stagedoctor.run.PlanNode;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The filters that every row of a shuffle has passed. They rule out values as its hot key. */
public final class Conditions {
    private static final Pattern COMPARISON = Pattern.compile("(>=|<=|>|<) (-?\\d+(?:\\.\\d+)?)");
    private static final int MAX_CONJUNCTS = 200;

    private final List<String> conjuncts = new ArrayList<>();

    Conditions(PlanNode exchange) {
        exchange.children().forEach(this::collect);
    }

    private void collect(PlanNode node) {
        NodeKind kind = NodeKind.of(node);
        if (kind == NodeKind.FILTER) {
            addConjuncts(node.text().substring(node.text().indexOf(' ') + 1));
        }
        // An outer join brings nulls back, and a union brings rows that other filters passed.
        List<PlanNode> children = node.children();
        if (kind == NodeKind.JOIN && children.size() >= 2) {
            children = switch (Joins.type(node)) {
                case LEFT_OUTER -> children.subList(0, 1);
                case RIGHT_OUTER -> children.subList(1, 2);
                case FULL_OUTER -> List.of();
                default -> children;
            };
        }
        if (kind != NodeKind.UNION) {
            children.forEach(this::collect);
        }
    }

    private void addConjuncts(String condition) {
        Deque<String> pending = new ArrayDeque<>(List.of(condition));
        while (!pending.isEmpty() && conjuncts.size() + pending.size() < MAX_CONJUNCTS) {
            String bare = PlanText.unwrap(pending.pop());
            List<String> parts = PlanText.split(bare, " AND ");
            if (parts.size() > 1) {
                pending.addAll(parts);
            } else {
                conjuncts.add(bare);
            }
        }
    }

    /** Whether a row with this value, or NULL, in the column gets through. */
    public boolean allow(Column column, @Nullable String value) {
        String attribute = column.attribute();
        if (value == null) {
            return !conjuncts.contains("isnotnull(" + attribute + ")");
        }
        return conjuncts.stream().noneMatch(conjunct -> excludes(conjunct, attribute, value));
    }

    private static boolean excludes(String conjunct, String attribute, String value) {
        if (conjunct.startsWith("NOT " + attribute + " IN (")) {
            return Arrays.asList(PlanText.after(conjunct, " IN (").split(",", -1))
                    .contains(value);
        }
        if (conjunct.startsWith(attribute + " ") && value.matches("-?\\d+(\\.\\d+)?")) {
            Matcher comparison = COMPARISON.matcher(conjunct.substring(attribute.length() + 1));
            if (comparison.matches()) {
                int order = new BigDecimal(value).compareTo(new BigDecimal(comparison.group(2)));
                return !comparison.group(1).contains(order == 0 ? "=" : order > 0 ? ">" : "<");
            }
        }
        return conjunct.equals("NOT (" + attribute + " = " + value + ")");
    }
}
