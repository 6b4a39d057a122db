-- What gates and comparisons need of each ended diagnosis. Without a pipeline it is in no history.
create table pipeline_run (
    diagnosis_id   uuid primary key references diagnosis on delete cascade,
    team           text        not null,
    pipeline       text,
    run_id         text,
    -- A digest of the application attempt; the diagnosis's id where the input names none.
    attempt        uuid        not null,
    complete       boolean     not null,
    tasks          bigint      not null,
    received_at    timestamptz not null,
    started_at     timestamptz not null,
    whole          boolean     not null,
    -- Null where the run had no skew, or no slow host.
    skew_seconds   double precision,
    slow_hosts     text[],
    host_seconds   double precision not null,
    -- The version of the compressed JSON in this row. A failed diagnosis has only a gate.
    format_version integer     not null,
    gate           bytea       not null,
    figures        bytea,
    plan           bytea
);
create index pipeline_run_history on pipeline_run (team, pipeline, started_at, received_at);
create index pipeline_run_attempt on pipeline_run (team, pipeline, attempt);
create index pipeline_run_skew on pipeline_run (team, started_at) where skew_seconds is not null;
create index pipeline_run_slow_hosts on pipeline_run (team, started_at) where slow_hosts is not null;

-- An attempt counts once: the most complete log wins, then the newest. Being a view, it stays right after a deletion.
create view counted_run as
select *
from pipeline_run run
where run.pipeline is not null
  and not exists (
    select
    from pipeline_run better
    where (better.team, better.pipeline, better.attempt) = (run.team, run.pipeline, run.attempt)
      and (better.complete, better.tasks, better.received_at, better.diagnosis_id)
        > (run.complete, run.tasks, run.received_at, run.diagnosis_id));

-- The pipeline '-' holds a team's default.
create table pipeline_policy (
    team     text    not null,
    pipeline text    not null,
    format_version integer not null,
    policy   bytea   not null,
    primary key (team, pipeline)
);

create table pipeline_acceptance (
    team     text not null,
    pipeline text not null,
    finding  text not null,
    until    date not null,
    reason   text not null,
    primary key (team, pipeline, finding)
);

-- Messages that are yet to reach a webhook.
create table gate_notice (
    diagnosis_id uuid        not null references diagnosis on delete cascade,
    webhook      text        not null,
    body         text        not null,
    tries        integer     not null default 0,
    due_at       timestamptz not null default now(),
    primary key (diagnosis_id, webhook)
);
