package dev.stagedoctor.pipeline.profile;

import java.util.Locale;

/** Figures as they stand in sentences. */
public final class Amounts {
    private Amounts() {}

    public static String millis(long ms) {
        return seconds(ms / 1000.0);
    }

    public static String seconds(double seconds) {
        return ratio(seconds) + " s";
    }

    public static String ratio(double ratio) {
        return new java.text.DecimalFormat("#,##0.##", java.text.DecimalFormatSymbols.getInstance(Locale.ROOT)).format(ratio);
    }
}
