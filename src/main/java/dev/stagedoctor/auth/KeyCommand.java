package dev.stagedoctor.auth;

import dev.stagedoctor.config.Secrets;

/** {@code stagedoctor key}: makes an API key and the entry that admits it. */
public final class KeyCommand {
    private KeyCommand() {}

    public static int run(String... args) {
        String key = "sd_" + Secrets.generate();
        String entry = (args.length > 1 ? args[1] : "") + ":" + (args.length > 2 ? args[2] : "write") + ":"
                + Secrets.sha256Hex(key);
        if (args.length > 3 || !ApiKeys.ENTRY.matcher(entry).matches()) {
            System.err.println("Usage: stagedoctor key TEAM [read|write]");
            System.err.println("A team's name has up to 63 letters, digits, dots, dashes and underscores.");
            return 2;
        }
        System.out.println("key: " + key);
        System.out.println("entry: " + entry);
        System.err.println(
                "Give the key to the team; it is kept nowhere. Add the entry to STAGEDOCTOR_API_KEYS, with commas between entries.");
        return 0;
    }
}
