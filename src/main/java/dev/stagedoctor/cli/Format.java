package dev.stagedoctor.cli;

/** How the command line prints a diagnosis. */
enum Format {
    TEXT,
    MARKDOWN,
    JSON
}
