# engram-canary-6e4d01f8-9e0e-4877-8c81-757d2d9410f8
"""The tables. A set of names is kept as sorted words with spaces between."""

SHARED = """
CREATE TABLE counters (id TEXT PRIMARY KEY, value INT);
CREATE TABLE patients (
    id TEXT PRIMARY KEY, blood_group TEXT, antibodies TEXT, avoid TEXT, recorded INT, version INT);
CREATE INDEX patients_changed ON patients (version);
CREATE TABLE grants (
    id TEXT PRIMARY KEY, giver TEXT, taker TEXT, products TEXT, start INT, stop INT, onward INT, version INT);
CREATE INDEX grants_changed ON grants (version);
"""

# A step's vessel is a row of `bags` with no id, so that a step needs old + new links, not old x new.
# Rows are numbered as they are made, which puts every row after all its forebears.
BANK = f"""{SHARED}
CREATE TABLE bags (
    n INTEGER PRIMARY KEY, id TEXT UNIQUE, product TEXT, ml INT, state TEXT, place TEXT,
    donor TEXT, drawn INT, label INT, filled_from INT, emptied_into INT, bad_seconds INT DEFAULT 0,
    expires INT, groups TEXT, antigens TEXT, watched TEXT DEFAULT '', recalled INT DEFAULT 0,
    patient TEXT, issued_at INT, signed TEXT, badly_signed INT DEFAULT 0, reasons TEXT DEFAULT '',
    last_loan INT DEFAULT 0, last_asked INT DEFAULT 0);
CREATE INDEX bags_usable ON bags (product, expires) WHERE state = 'stock' AND recalled = 0;
CREATE INDEX bags_stocked ON bags (n) WHERE state = 'stock';
CREATE INDEX bags_given ON bags (donor, drawn) WHERE donor IS NOT NULL;
CREATE INDEX bags_filled ON bags (filled_from) WHERE filled_from IS NOT NULL;
CREATE INDEX bags_emptied ON bags (emptied_into) WHERE emptied_into IS NOT NULL;
CREATE INDEX bags_received ON bags (patient) WHERE patient IS NOT NULL;
CREATE INDEX bags_signed ON bags (product, issued_at) WHERE signed IS NOT NULL;
CREATE INDEX bags_incidents ON bags (id) WHERE reasons != '';
CREATE TABLE watched_donors (id TEXT PRIMARY KEY);
CREATE TABLE recalls (id TEXT PRIMARY KEY, donor TEXT, start INT, stop INT, standing INT);
CREATE TABLE promises (
    n INTEGER PRIMARY KEY, id TEXT UNIQUE, patient TEXT, product TEXT, owed INT, until INT, ml INT,
    urgent INT);
CREATE INDEX promises_open ON promises (until) WHERE owed > 0;
CREATE TABLE stays (n INTEGER PRIMARY KEY, bag INT, place TEXT, product TEXT, start INT, stop INT, fork INT);
CREATE INDEX stays_open ON stays (bag) WHERE stop IS NULL;
CREATE INDEX stays_of_bag ON stays (bag, start);
CREATE INDEX stays_by_start ON stays (place, product, fork, start);
CREATE INDEX stays_by_stop ON stays (place, product, fork, stop);
CREATE TABLE serials (place TEXT, serial INT, PRIMARY KEY (place, serial)) WITHOUT ROWID;
CREATE TABLE spans (
    place TEXT, start INT, stop INT, serial INT, tenths INT, PRIMARY KEY (place, start)) WITHOUT ROWID;
CREATE TABLE fridges (id TEXT PRIMARY KEY, letter_read INT DEFAULT 0, events_heard INT DEFAULT 0);
CREATE TABLE loans (
    n INTEGER PRIMARY KEY, number INT, holder TEXT, wanted INT DEFAULT 0,
    cleared_until INT DEFAULT 0, warned_in INT, card TEXT);
CREATE INDEX loans_held ON loans (holder);
CREATE TABLE trails (bag INT, loan INT, began INT, stops TEXT, PRIMARY KEY (bag, loan)) WITHOUT ROWID;
CREATE TABLE strays (id TEXT PRIMARY KEY, patient TEXT, issued_at INT);
CREATE TABLE recalled_times (donor TEXT, fork INT, start INT, stop INT, recall TEXT PRIMARY KEY);
CREATE INDEX recalled_by_start ON recalled_times (donor, fork, start);
CREATE INDEX recalled_by_stop ON recalled_times (donor, fork, stop);
"""

FRIDGE = f"""{SHARED}
CREATE TABLE custody (id TEXT PRIMARY KEY, loan INT, trail TEXT, news TEXT, held INT);
CREATE INDEX custody_held ON custody (id) WHERE held = 1;
CREATE TABLE neighbours (id TEXT PRIMARY KEY);
CREATE TABLE events (n INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT);
"""
