package dev.stagedoctor.api;

import dev.stagedoctor.report.ReportFormat;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.function.Function;

/** The forms that a report can take, chosen by the Accept header. */
enum Representation {
    JSON(MediaType.APPLICATION_JSON),
    TEXT(MediaType.TEXT_PLAIN),
    MARKDOWN(Representation.MARKDOWN_TYPE);

    static final String MARKDOWN_TYPE = "text/markdown";

    private final String type;

    Representation(String type) {
        this.type = type;
    }

    static Representation acceptedBy(HttpHeaders headers) {
        return headers.getAcceptableMediaTypes().stream()
                .flatMap(accepted ->
                        Arrays.stream(values()).filter(form -> accepted.isCompatible(MediaType.valueOf(form.type))))
                .findFirst()
                .orElse(JSON);
    }

    Response.ResponseBuilder of(Object json, Function<ReportFormat, String> words) {
        Object body = this == JSON ? json : words.apply(this == TEXT ? ReportFormat.TEXT : ReportFormat.MARKDOWN);
        return Response.ok(body, type + ";charset=UTF-8")
                .header(HttpHeaders.VARY, HttpHeaders.ACCEPT)
                .header(HttpHeaders.CACHE_CONTROL, "no-store");
    }
}
