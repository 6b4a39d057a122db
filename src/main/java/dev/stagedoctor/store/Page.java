package dev.stagedoctor.store;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Part of a list.")
public record Page<T>(
        List<T> items,
        @Schema(description = "How long the whole list is.") long total) {}
