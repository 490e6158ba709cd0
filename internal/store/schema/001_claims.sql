CREATE TABLE claims (
    key     TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,    -- the lock file of whoever does the work; empty once it is finished
    value   BLOB,             -- the result, or the note of an unfinished attempt
    at      INTEGER NOT NULL, -- Unix milliseconds: when it was finished, or first attempted
    expires INTEGER NOT NULL  -- Unix milliseconds
) STRICT;

CREATE INDEX claims_by_expiry ON claims (expires);
