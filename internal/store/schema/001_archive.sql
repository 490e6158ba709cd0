-- The index of the athlete's own files. Nothing here comes from Strava's API,
-- and all of it can be rebuilt from the files.
CREATE TABLE archive_files (
    archive TEXT NOT NULL, -- the absolute path of the zip or the folder
    name    TEXT NOT NULL, -- of the file, inside the archive
    key     TEXT NOT NULL, -- the versions of the file, the reader and the digest
    summary BLOB NOT NULL,
    digests BLOB,
    PRIMARY KEY (archive, name)
) STRICT;

CREATE TABLE archives (
    archive TEXT PRIMARY KEY,
    updated INTEGER NOT NULL -- Unix milliseconds
) STRICT;
