package dev.stagedoctor.diagnosis.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Takes apart the text that Spark prints for a plan node. */
final class PlanText {
    /** A reference such as {@code user_id#12L}, with a name that needs no quoting. */
    static final Pattern SIMPLE_ATTRIBUTE = Pattern.compile("(?<!\\w)[A-Za-z_]\\w*+#\\d++L?");

    private PlanText() {}

    /** Whether it is a name without brackets, a hash sign and an id. Every column of every scan is asked. */
    static boolean isAttribute(String expression) {
        int hash = expression.indexOf('#');
        int end = expression.length() - (expression.endsWith("L") ? 1 : 0);
        int at = hash + 1;
        while (at < end && expression.charAt(at) >= '0' && expression.charAt(at) <= '9') {
            at++;
        }
        return hash > 0 && at > hash + 1 && at == end && expression.indexOf('(') < 0 && expression.indexOf(')') < 0;
    }

    static String nameOf(String attribute) {
        return attribute.substring(0, attribute.lastIndexOf('#'));
    }

    /** What lies between the bracket at {@code open} and its partner, or the end of a text that was cut. */
    static String inside(String text, int open) {
        int depth = 0;
        for (int at = open; at < text.length(); at++) {
            depth += nesting(text.charAt(at));
            if (depth == 0) {
                return text.substring(open + 1, Math.max(at, open + 1));
            }
        }
        return text.substring(open + 1);
    }

    /** What is inside the bracket that ends the first {@code opening}; empty where there is none. */
    static String after(String text, String opening) {
        int at = text.indexOf(opening);
        return at < 0 ? "" : inside(text, at + opening.length() - 1);
    }

    /** Splits where the separator is outside all brackets. */
    static List<String> split(String text, String separator) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        char first = separator.charAt(0);
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            depth += nesting(next);
            if (next == first && depth == 0 && at >= start && text.startsWith(separator, at)) {
                parts.add(text.substring(start, at));
                start = at + separator.length();
            }
        }
        if (start < text.length()) {
            parts.add(text.substring(start));
        }
        return parts;
    }

    /** A list of expressions over columns. A piece with no column in it is the start of a name that holds a comma. */
    static List<String> expressions(String text) {
        List<String> expressions = new ArrayList<>();
        StringBuilder startOfName = new StringBuilder();
        for (String piece : split(text, ",")) {
            if (piece.indexOf('#') >= 0) {
                expressions.add((startOfName.isEmpty() ? piece : startOfName + piece).strip());
                startOfName.setLength(0);
            } else {
                startOfName.append(piece).append(',');
            }
        }
        return expressions;
    }

    /** The node's arguments, such as a join's two key lists, its type and its condition. */
    static List<String> arguments(String text) {
        int open = text.indexOf(' ');
        return open < 0 ? List.of() : split(text.substring(open + 1), ", ");
    }

    static String unwrap(String bracketed) {
        return !bracketed.isEmpty() && nesting(bracketed.charAt(0)) > 0 ? inside(bracketed, 0) : bracketed;
    }

    private static int nesting(char character) {
        return switch (character) {
            case '(', '[' -> 1;
            case ')', ']' -> -1;
            default -> 0;
        };
    }
}
