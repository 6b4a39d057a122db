package dev.stagedoctor.pipeline;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A server on loopback that stands in for History Servers and a webhook's receiver, and answers as tests tell it. */
@QuarkusTestResource(Neighbours.class)
public final class Neighbours implements QuarkusTestResourceLifecycleManager {
    public static final List<Request> REQUESTS = new CopyOnWriteArrayList<>();

    public static String url;

    private static final Map<String, Queue<Answer>> ANSWERS = new ConcurrentHashMap<>();

    public record Request(String path, String authorization, String body) {}

    public interface Answer {
        void give(HttpExchange exchange) throws IOException;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private HttpServer server;

    /** The answers come in turn, and the last one from then on. A path without any gets 404. */
    public static void on(String path, Answer... answers) {
        ANSWERS.put(path, new ConcurrentLinkedQueue<>(List.of(answers)));
    }

    public static Answer status(int status) {
        return exchange -> exchange.sendResponseHeaders(status, -1);
    }

    public static Answer body(String text) {
        return body(text.getBytes(StandardCharsets.UTF_8));
    }

    public static Answer body(byte[] bytes) {
        return exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(bytes);
        };
    }

    @Override
    public Map<String, String> start() {
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", Neighbours::answer);
        server.setExecutor(threads);
        server.start();
        on("/hook", status(204));
        url = "http://127.0.0.1:" + server.getAddress().getPort();
        return Map.ofEntries(
                Map.entry("stagedoctor.history-servers.prod.url", url + "/prod/"),
                Map.entry("stagedoctor.history-servers.prod.teams", "red"),
                Map.entry("stagedoctor.history-servers.prod.token", "prod-token"),
                Map.entry("stagedoctor.history-servers.prod.patience", "60s"),
                Map.entry("stagedoctor.history-servers.hasty.url", url + "/hasty"),
                Map.entry("stagedoctor.history-servers.hasty.teams", "*"),
                Map.entry("stagedoctor.history-servers.hasty.username", "doctor"),
                Map.entry("stagedoctor.history-servers.hasty.password", "hasty-password"),
                Map.entry("stagedoctor.history-servers.hasty.patience", "0s"),
                Map.entry("stagedoctor.history-servers.hasty.timeout", "2s"),
                Map.entry("stagedoctor.notify.public-url", "https://doctor.example.com/"),
                Map.entry("stagedoctor.notify.webhooks.chat.url", url + "/hook"),
                Map.entry("stagedoctor.notify.webhooks.chat.token", "chat-token"),
                Map.entry("stagedoctor.notify.webhooks.chat.teams", "red"));
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        REQUESTS.add(new Request(
                path,
                exchange.getRequestHeaders().getFirst("Authorization"),
                new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8)));
        Queue<Answer> answers = ANSWERS.get(path);
        try (exchange) {
            (answers == null ? status(404) : answers.size() > 1 ? answers.remove() : answers.element()).give(exchange);
        }
    }

    @Override
    public void stop() {
        server.stop(0);
        threads.shutdownNow();
    }
}
