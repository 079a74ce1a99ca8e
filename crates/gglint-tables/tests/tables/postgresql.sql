CREATE SCHEMA mill;
CREATE SCHEMA "Mill Two";
CREATE TYPE mill.grade AS ENUM ('fine', 'coarse');

-- key: mill.bin primary(site no)
CREATE TABLE mill.bin (
  no serial,
  site varchar(4) DEFAULT 'a;''b',
  kg numeric(8,2) CHECK (kg > 0),
  tonnes numeric GENERATED ALWAYS AS (kg / 1000) STORED,
  grade mill.grade NOT NULL,
  tags text[] DEFAULT ARRAY['a', 'b'],
  PRIMARY KEY (site, no) INCLUDE (kg) DEFERRABLE
);

-- key: Mill Two.Sack, "large" unique(Code é)
CREATE TABLE "Mill Two"."Sack, ""large""" (
  id bigint GENERATED ALWAYS AS IDENTITY CONSTRAINT z_id UNIQUE,
  "Code é" character(3) NOT NULL CONSTRAINT a_code UNIQUE,
  filled timestamp(3) with time zone DEFAULT now()
);

ALTER TABLE "Mill Two"."Sack, ""large""" REPLICA IDENTITY USING INDEX a_code;

-- key: mill.note all(sack_id remark photo)+lob
CREATE TABLE mill.note (
  sack_id bigint REFERENCES "Mill Two"."Sack, ""large""" (id) ON DELETE CASCADE,
  remark text,
  photo bytea,
  extra jsonb
);
CREATE UNIQUE INDEX ON mill.note (lower(remark));
CREATE UNIQUE INDEX ON mill.note (sack_id) WHERE remark IS NULL;
INSERT INTO mill.note VALUES (NULL, E'it''s\n\\.\nCREATE TABLE x (a int);', NULL, NULL);

-- key: mill.visit unique(badge)
CREATE TABLE mill.visit (gone int PRIMARY KEY, door int, badge uuid);
ALTER TABLE mill.visit DROP COLUMN gone, ALTER door SET NOT NULL;
CREATE UNIQUE INDEX ON mill.visit (badge DESC);

-- key: mill.late_visit all(door badge reason)
CREATE TABLE mill.late_visit (reason varchar(20)) INHERITS (mill.visit);

-- key: mill.stone all(n)
CREATE TABLE mill.old_stone (id int PRIMARY KEY);
ALTER TABLE mill.old_stone DROP CONSTRAINT old_stone_pkey;
ALTER TABLE mill.old_stone RENAME id TO n;
ALTER TABLE mill.old_stone RENAME TO stone;
ALTER TABLE mill.stone REPLICA IDENTITY NOTHING;
ALTER TABLE mill.visit REPLICA IDENTITY FULL;

-- key: mill.reading primary(day)
-- key: mill.reading_2026 primary(day)
-- key: mill.reading_2027 primary(day)
CREATE TABLE mill.reading (day date PRIMARY KEY, rpm real) PARTITION BY RANGE (day);
CREATE TABLE mill.reading_2026 PARTITION OF mill.reading FOR VALUES FROM ('2026-01-01') TO ('2027-01-01');
CREATE TABLE mill.reading_2027 PARTITION OF mill.reading DEFAULT;
ALTER TABLE mill.reading_2027 REPLICA IDENTITY NOTHING;

CREATE UNLOGGED TABLE mill.scratch (a int);
CREATE VIEW mill.bins AS SELECT * FROM mill.bin;
CREATE MATERIALIZED VIEW mill.totals AS SELECT site, sum(kg) FROM mill.bin GROUP BY site;
CREATE UNIQUE INDEX ON mill.totals (site);
CREATE FUNCTION mill.tidy() RETURNS void LANGUAGE plpgsql AS $body$
BEGIN
  CREATE TABLE mill.never (a int);
  DROP TABLE mill.note;
END
$body$;
