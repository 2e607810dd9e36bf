pragma journal_mode = wal;
begin immediate;
create table if not exists items (sku text primary key, name text, per_case integer);
create table if not exists lots (
    number integer primary key,  -- in order of first arrival
    sku text, code text, expires text,
    received integer default 0, paid integer default 0, found integer default 0,
    unique (sku, code)
);
create table if not exists piles (
    lot integer, place integer, units integer check (units >= 0), pence integer check (pence >= 0),
    primary key (lot, place)
);
create index if not exists piles_by_place on piles (place);
create table if not exists arrivals (
    delivery integer, position integer, lot integer, quantity integer, primary key (delivery, position)
);
create table if not exists orders (
    id integer primary key, good_until text, state text default 'open', sent text default '[]'
);
create index if not exists orders_by_state on orders (state);
create table if not exists wants (ordered_in integer, sku text, quantity integer, primary key (ordered_in, sku));
create table if not exists counts (id integer primary key, lot integer, traffic integer, change integer);
create index if not exists counts_by_lot on counts (lot);
create table if not exists dockets (docket text primary key, asked text, answered text);
create table if not exists refs (ref text primary key, meaning text);
commit;
