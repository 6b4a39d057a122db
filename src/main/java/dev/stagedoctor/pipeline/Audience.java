package dev.stagedoctor.pipeline;

import io.smallrye.config.WithDefault;
import java.util.Set;

/** A setting that says which teams something is for. */
public interface Audience {
    /** The teams that it is for, or {@code *} for all. The default is the one team of a service without credentials. */
    @WithDefault("default")
    Set<String> teams();

    default boolean serves(String team) {
        return teams().contains(team) || teams().contains("*");
    }
}
