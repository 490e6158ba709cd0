-- What training history keeps of recordings that were fetched from Strava.
CREATE TABLE strava_digests (
    session  TEXT NOT NULL,    -- the sign-in that fetched it
    activity TEXT NOT NULL,
    stamp    TEXT NOT NULL,    -- the digest's version and the activity's totals
    data     BLOB,             -- NULL if Strava has no recording
    expires  INTEGER NOT NULL, -- Unix seconds
    PRIMARY KEY (session, activity)
) STRICT;
