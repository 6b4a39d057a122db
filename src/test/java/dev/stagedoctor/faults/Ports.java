package dev.stagedoctor.faults;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Free ports below the ephemeral range, where no outgoing connection can take one while its server is down. */
final class Ports {
    private static int next = 18600;

    private Ports() {}

    static synchronized int free() throws IOException {
        try (ServerSocket probe = new ServerSocket(next++, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (BindException taken) {
            return free();
        }
    }
}
