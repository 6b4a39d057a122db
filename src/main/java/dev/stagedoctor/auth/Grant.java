package dev.stagedoctor.auth;

/** Whose data a credential opens, and whether it may change it. */
record Grant(String team, boolean write) {}
