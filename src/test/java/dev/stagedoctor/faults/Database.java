package dev.stagedoctor.faults;

import dev.stagedoctor.config.Secrets;
import dev.stagedoctor.store.embedded.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** The replicas' database, with triggers that count how often each diagnosis ends and that can hold one up. */
final class Database {
    private static final String TRIGGERS = """
            create table ending (name text not null);
            create function count_ending() returns trigger language plpgsql as $$ begin
                if new.finished_at is distinct from old.finished_at then
                    insert into ending values (new.idempotency_key);
                end if;
                return new;
            end $$;
            create trigger count_ending after insert or update on diagnosis for each row execute function count_ending();

            create function obey_hold() returns trigger language plpgsql as $$ begin
                perform pg_advisory_xact_lock_shared(hashtext(tg_table_name), hashtext(idempotency_key))
                from diagnosis where id = new.diagnosis_id;
                return new;
            end $$;
            create trigger obey_hold after insert on upload_chunk for each row execute function obey_hold();
            create trigger obey_hold after insert on stage_block for each row execute function obey_hold();""";

    final PostgresServer server;

    private final String url;
    private final String password = Secrets.generate();

    Database(Path folder) throws IOException {
        int port = Ports.free();
        url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
        server = new PostgresServer(folder, port, password);
    }

    Map<String, String> settingsFor(String replica) {
        return Map.of(
                "QUARKUS_DATASOURCE_JDBC_URL",
                url + "?ApplicationName=" + replica,
                "QUARKUS_DATASOURCE_USERNAME",
                PostgresServer.USER,
                "QUARKUS_DATASOURCE_PASSWORD",
                password);
    }

    /** Call once the service has made its tables. */
    void addTriggers() throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(TRIGGERS);
        }
    }

    long number(String query, Object... values) throws SQLException {
        try (Connection connection = connect()) {
            return number(connection, query, values);
        }
    }

    long diagnoses(String name) throws SQLException {
        return number("select count(*) from diagnosis where idempotency_key = ?", name);
    }

    long endings(String name) throws SQLException {
        return number("select count(*) from ending where name = ?", name);
    }

    /** The tries that a diagnosis in the queue has used. */
    long tries(String name) throws SQLException {
        return number("select tries from job join diagnosis on id = diagnosis_id where idempotency_key = ?", name);
    }

    /** Jobs and pieces of uploads, of which there are none once every diagnosis has ended. */
    long leftovers() throws SQLException {
        return number("select (select count(*) from job) + (select count(*) from upload_chunk)");
    }

    /** Stops the service in the middle of the transaction that queues this upload. */
    Hold holdUpload(String name) throws SQLException {
        return holdInsert("upload_chunk", name);
    }

    /** Stops the service in the middle of the transaction that stores this result. */
    Hold holdResult(String name) throws SQLException {
        return holdInsert("stage_block", name);
    }

    private Hold holdInsert(String table, String name) throws SQLException {
        return new Hold("select pg_advisory_xact_lock(hashtext('%s'), hashtext('%s'))".formatted(table, name));
    }

    /** Stops the first migration where it makes its first table. */
    Hold holdMigration() throws SQLException {
        return new Hold("create table diagnosis ()");
    }

    /** An open transaction that the service has to wait for. It makes a fault land at an exact point. */
    final class Hold implements AutoCloseable {
        private final Connection connection = connect();
        private final long session;

        private Hold(String blockingStatement) throws SQLException {
            connection.setAutoCommit(false);
            session = number(connection, "select pg_backend_pid()");
            try (Statement statement = connection.createStatement()) {
                statement.execute(blockingStatement);
            }
        }

        void awaitReached() throws Exception {
            Patience.until("the service reaches the hold", this::isReached);
        }

        void awaitAbandoned() throws Exception {
            Patience.until("the database drops the held transaction", () -> !isReached());
        }

        private boolean isReached() throws SQLException {
            return number("select count(*) from pg_stat_activity where ?::int = any (pg_blocking_pids(pid))", session)
                    > 0;
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(url, PostgresServer.USER, password);
    }

    private static long number(Connection connection, String query, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            ResultSet row = statement.executeQuery();
            row.next();
            return row.getLong(1);
        }
    }
}
