package dev.stagedoctor.pipeline.profile;

/** All that is kept of a run to compare it with others. */
public record RunProfile(RunFigures figures, RunPlan plan) {}
