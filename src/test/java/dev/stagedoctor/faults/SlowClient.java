package dev.stagedoctor.faults;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** An upload that is sent piece by piece, by a client that would wait for the result. Closing it hangs up. */
final class SlowClient implements AutoCloseable {
    private final Socket socket;
    private final InputStream body;

    SlowClient(Api api, String name, Path log) throws IOException {
        body = Files.newInputStream(log);
        socket = new Socket(InetAddress.getLoopbackAddress(), api.port());
        socket.setSoTimeout((int) Patience.LIMIT.toMillis());
        String head =
                "POST %s?wait=120 HTTP/1.1\r\nHost: 127.0.0.1\r\nIdempotency-Key: %s\r\nContent-Length: %d\r\n\r\n";
        socket.getOutputStream()
                .write(head.formatted(Api.DIAGNOSES, name, Files.size(log)).getBytes(StandardCharsets.US_ASCII));
    }

    void send(int bytes) throws IOException {
        socket.getOutputStream().write(body.readNBytes(bytes));
    }

    void sendRest() throws IOException {
        body.transferTo(socket.getOutputStream());
    }

    String statusLine() throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII)).readLine();
    }

    @Override
    public void close() throws IOException {
        try (body) {
            socket.close();
        }
    }
}
