create table diagnosis (
    id               uuid primary key,
    team             text        not null,
    status           text        not null,
    created_at       timestamptz not null,
    finished_at      timestamptz,
    pipeline         text,
    run_id           text,
    labels           jsonb       not null,
    idempotency_key  text,
    -- Tells a retried request from another one under the same key.
    request_digest   text        not null,
    -- Copied out of the summary, for lists and filters.
    application_id   text,
    application_name text,
    verdict          text,
    severity         text,
    seconds_lost     double precision,
    headline         text,
    gate_status      text,
    error_code       text,
    error_detail     text,
    -- The layout of summary, gate and this diagnosis's stage blocks. 1 is JSON in one zstd frame.
    format_version   integer     not null,
    summary          bytea,
    gate             bytea
);

create index diagnosis_by_time on diagnosis (team, created_at desc, id);
create index diagnosis_by_application_id on diagnosis (team, application_id);
create index diagnosis_by_application_name on diagnosis (team, application_name);
create index diagnosis_by_verdict on diagnosis (team, verdict, created_at desc);
create index diagnosis_by_pipeline on diagnosis (team, pipeline, created_at desc) where pipeline is not null;
create index diagnosis_by_end on diagnosis (finished_at);
create unique index diagnosis_by_idempotency_key on diagnosis (team, idempotency_key) where idempotency_key is not null;

-- Consecutive stages of one diagnosis. They resemble each other, so together they compress well and store quickly.
create table stage_block (
    id             uuid primary key,
    diagnosis_id   uuid    not null references diagnosis on delete cascade,
    first_position integer not null,
    end_position   integer not null,
    lowest_stage   integer not null,
    highest_stage  integer not null,
    outlines       bytea   not null,
    stages         bytea   not null,
    samples        bytea   not null,
    unique (diagnosis_id, first_position)
);

-- Apart from the report, because a key can be personal data and must be deletable.
create table confirmed_key (
    id           uuid primary key,
    diagnosis_id uuid    not null references diagnosis on delete cascade,
    stage_id     integer not null,
    attempt_id   integer not null,
    keys         bytea   not null,
    unique (diagnosis_id, stage_id, attempt_id)
);

-- The queue: one row for each diagnosis that has not ended.
create table job (
    diagnosis_id   uuid primary key references diagnosis on delete cascade,
    attempt        text,
    -- An upload has a size, parts and a key. A log that is fetched later has a source and a request.
    bytes          bigint      not null,
    parts          bytea,
    key_id         text,
    source         text,
    source_request text,
    tries          integer     not null,
    -- It has run for long before, whatever its size as sent.
    slow           boolean     not null default false,
    -- While a worker holds the lease, due_at is when the lease runs out.
    lease          uuid,
    due_at         timestamptz not null,
    queued_at      timestamptz not null,
    progress       double precision not null default 0
);

create index job_by_age on job (queued_at);

create table upload_chunk (
    diagnosis_id uuid    not null references job on delete cascade deferrable initially deferred,
    position     integer not null,
    sealed       bytea   not null,
    primary key (diagnosis_id, position)
);

-- These hold compressed or encrypted bytes, which PostgreSQL would try in vain to compress again.
alter table diagnosis alter summary set storage external;
alter table stage_block alter outlines set storage external, alter stages set storage external, alter samples set storage external;
alter table upload_chunk alter sealed set storage external;
