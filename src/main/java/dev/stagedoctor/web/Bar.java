package dev.stagedoctor.web;

import java.util.Locale;

/**
 * A labelled bar.
 *
 * @param width an SVG length, since the pages' policy allows no style attribute
 */
public record Bar(String label, String figure, String width) {
    static Bar of(String label, String figure, double part, double whole) {
        return new Bar(label, figure, width(part, whole));
    }

    static String width(double part, double whole) {
        return String.format(Locale.ROOT, "%.1f%%", part <= 0 || whole <= 0 ? 0 : Math.max(0.7, 100 * part / whole));
    }
}
