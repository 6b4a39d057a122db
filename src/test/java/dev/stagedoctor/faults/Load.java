package dev.stagedoctor.faults;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** One round of uploads from clients that each await a result before they send the next, with faults in between. */
final class Load {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(30);
    private static final Duration WAIT = Duration.ofSeconds(20);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final Set<Integer> WORTH_RETRYING = Set.of(429, 503);

    private final Cluster cluster;
    private final Mix mix;
    private final String round = UUID.randomUUID().toString();
    private final Instant deadline = Instant.now().plus(TIME_LIMIT);
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger retries = new AtomicInteger();

    Load(Cluster cluster, Mix mix) {
        this.cluster = cluster;
        this.mix = mix;
    }

    /** Breaks something, and returns when it is mended. */
    interface Fault {
        void strike() throws Exception;
    }

    /** The last that a client heard of its upload. It has an id if the service accepted it. */
    private record Sent(int position, Answer last, String id, Duration took) {}

    /**
     * @param lost accepted, and then gone or never ended
     * @param doubled ended more than once
     * @param wrong ended, or refused, otherwise than on a quiet service
     */
    record Result(
            Duration took,
            List<Duration> latencies,
            int accepted,
            int retries,
            int lost,
            long doubled,
            List<String> wrong,
            long leftovers) {
        boolean isClean() {
            return lost == 0 && doubled == 0 && wrong.isEmpty() && leftovers == 0;
        }
    }

    Result run(int uploads, int clients, List<Fault> faults) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(clients);
        try {
            Instant start = Instant.now();
            List<Future<Sent>> sending = new ArrayList<>();
            // Each fault has its share of the uploads and strikes halfway through it, so never an idle service.
            for (int i = 0; i < faults.size(); i++) {
                int from = sending.size();
                int to = uploads * (i + 1) / faults.size();
                release(to, sending, pool);
                Patience.until("the load is under way", () -> started.get() >= (from + to) / 2);
                faults.get(i).strike();
            }
            release(uploads, sending, pool);
            List<Sent> sent = new ArrayList<>();
            for (Future<Sent> each : sending) {
                sent.add(each.get());
            }
            return audit(sent, Duration.between(start, Instant.now()));
        } finally {
            pool.shutdownNow();
        }
    }

    private void release(int upTo, List<Future<Sent>> sending, ExecutorService pool) {
        while (sending.size() < upTo) {
            int position = sending.size();
            sending.add(pool.submit(() -> send(position)));
        }
    }

    /** Half of the clients wait in their POST. The others take an id, and ask the next replica for the result. */
    private Sent send(int position) throws InterruptedException {
        started.incrementAndGet();
        Instant start = Instant.now();
        Duration wait = position / 2 % 2 == 0 ? WAIT : Duration.ZERO;
        Answer answer = persist(
                position,
                api -> api.upload(round + position, mix.sample(position).file(), wait));
        String id = answer.id();
        while (answer.http() < 400 && !answer.ended() && Instant.now().isBefore(deadline)) {
            answer = persist(position + 1, api -> api.read(id, WAIT));
        }
        return new Sent(position, answer, id, Duration.between(start, Instant.now()));
    }

    private interface Call {
        Answer on(Api api) throws IOException, InterruptedException;
    }

    /** Tries the replicas in turn, as a client behind a load balancer would. */
    private Answer persist(int firstTurn, Call call) throws InterruptedException {
        for (int turn = firstTurn; Instant.now().isBefore(deadline); turn++) {
            try {
                Answer answer = call.on(cluster.replicas.get(turn % cluster.replicas.size()).api);
                if (!WORTH_RETRYING.contains(answer.http())) {
                    return answer;
                }
                retries.incrementAndGet();
            } catch (IOException down) {
                retries.incrementAndGet();
            }
            Thread.sleep(RETRY_PAUSE.toMillis());
        }
        throw new AssertionError("The load did not end within " + TIME_LIMIT.toMinutes() + " minutes");
    }

    /** Reads everything again, because a result that a client once saw could have been lost in a later fault. */
    private Result audit(List<Sent> sent, Duration took) throws Exception {
        cluster.awaitReady();
        Api api = cluster.replicas.get(0).api;
        int accepted = 0;
        int lost = 0;
        List<String> wrong = new ArrayList<>();
        for (Sent each : sent) {
            Answer answer = each.last();
            if (!each.id().isEmpty()) {
                accepted++;
                answer = api.read(each.id(), Duration.ZERO);
                lost += answer.ended() ? 0 : 1;
            }
            Mix.Sample sample = mix.sample(each.position());
            if (!sample.isResult(api, answer)
                    || !answer.outcome().equals(each.last().outcome())) {
                wrong.add(
                        sample.file().getFileName() + " gave " + each.last().outcome() + ", then " + answer.outcome());
            }
        }
        Database database = cluster.database();
        long doubled =
                database.number("select count(*) - count(distinct name) from ending where starts_with(name, ?)", round);
        List<Duration> latencies = sent.stream().map(Sent::took).sorted().toList();
        return new Result(took, latencies, accepted, retries.get(), lost, doubled, wrong, database.leftovers());
    }
}
