package dev.stagedoctor.api;

import dev.stagedoctor.problem.Refusal;
import dev.stagedoctor.store.Spool;
import dev.stagedoctor.store.Spools;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Copies a request's body, raw or multipart, into a spool as it arrives. A slow client holds no thread, connection or
 * heap: each piece goes from the event loop straight into the page cache, which also slows a client that outruns the disk.
 */
final class UploadReceiver {
    /** Some clients read a refusal only after they have sent everything, so they get this long to do so. */
    private static final Duration LINGER = Duration.ofSeconds(30);

    private final RoutingContext context;
    private final Spool spool;
    private final Duration silence;
    private final CompletableFuture<Spool> received = new CompletableFuture<>();
    private long bytesAtLastLook = -1;
    private int openParts;

    private UploadReceiver(RoutingContext context, Spool spool, Duration silence) {
        this.context = context;
        this.spool = spool;
        this.silence = silence;
    }

    /** Call on the request's event loop. */
    static CompletableFuture<Spool> receive(RoutingContext context, Spool spool, Duration silence) {
        return new UploadReceiver(context, spool, silence).start();
    }

    static boolean isMultipart(HttpServerRequest request) {
        String type = Objects.toString(request.getHeader(HttpHeaders.CONTENT_TYPE), "")
                .toLowerCase(Locale.ROOT);
        return type.startsWith(MediaType.MULTIPART_FORM_DATA) && type.contains("boundary=");
    }

    private CompletableFuture<Spool> start() {
        HttpServerRequest request = context.request();
        if (context.response().closed()) {
            return CompletableFuture.failedFuture(broken());
        }
        if (request.isEnded()) {
            spool.startPart("upload");
            return CompletableFuture.completedFuture(spool);
        }
        if (isMultipart(request)) {
            request.setExpectMultipart(true).uploadHandler(part -> {
                spool.startPart(part.filename());
                openParts++;
                part.handler(this::write).endHandler(end -> openParts--);
            });
        } else {
            spool.startPart("upload");
            request.handler(this::write);
        }
        request.exceptionHandler(failure -> received.completeExceptionally(broken()))
                .endHandler(end -> finish());
        long watch = context.vertx().setPeriodic(silence.toMillis(), timer -> refuseIfSilent());
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            context.response().writeContinue();
        }
        request.resume();
        return received.whenComplete((whole, failure) -> context.vertx().cancelTimer(watch));
    }

    @SuppressWarnings("deprecation") // Vert.x 4 has no other way to the bytes that does not copy them.
    private void write(Buffer piece) {
        try {
            if (!received.isDone()) {
                spool.write(piece.getByteBuf().nioBuffer());
            }
        } catch (IOException e) {
            received.completeExceptionally(Spools.diskFull());
        } catch (RuntimeException | OutOfMemoryError e) {
            received.completeExceptionally(e);
        }
    }

    private void refuseIfSilent() {
        long bytes = context.request().bytesRead();
        if (bytes == bytesAtLastLook) {
            received.completeExceptionally(new Refusal(
                    408,
                    "UPLOAD_STALLED",
                    "Nothing arrived for " + silence.toSeconds() + " s. Nothing was stored; send the log again."));
        }
        bytesAtLastLook = bytes;
    }

    private void finish() {
        if (openParts > 0 || spool.parts().isEmpty()) {
            received.completeExceptionally(broken());
        } else {
            received.complete(spool);
        }
    }

    private Refusal broken() {
        return context.request().isExpectMultipart()
                ? new Refusal(
                        400,
                        "BAD_MULTIPART",
                        "The multipart body is cut short or malformed, or has no file or too many. Give each part a file name, as curl -F file=@LOG does, or send the log as the whole body.")
                : new Refusal(400, "UPLOAD_BROKEN", "The body ended early. Nothing was stored; send the log again.");
    }

    /** Disposes of the unread body of a request that is being refused. */
    static void dropBody(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (!request.isEnded()
                && Set.of("POST", "PUT").contains(request.method().name())) {
            context.response().putHeader("Connection", "close");
            request.resume();
            context.vertx()
                    .setTimer(LINGER.toMillis(), timer -> request.connection().close());
        }
    }
}
