-- .ci/oracle/views.sql holds what the dictionary would show after this script.

-- key: MILL.BIN primary(SITE NO)
CREATE TABLE mill.bin (
  no NUMBER GENERATED ALWAYS AS IDENTITY,
  site VARCHAR2(4 CHAR) DEFAULT 'a' NOT NULL,
  kg NUMBER(8,2),
  tonnes NUMBER GENERATED ALWAYS AS (kg / 1000) VIRTUAL,
  CONSTRAINT bin_pk PRIMARY KEY (site, no) DEFERRABLE,
  SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS,
  SUPPLEMENTAL LOG GROUP bin_lg (kg) ALWAYS
) PARTITION BY HASH (no);

-- key: MILL.Note all(SITE BIN_NO BRIEF)+lob
CREATE TABLE mill."Note" (
  site VARCHAR2(4 CHAR) NOT NULL,
  bin_no NUMBER NOT NULL,
  brief NVARCHAR2(2000),
  remark NVARCHAR2(3000),
  photo BLOB,
  CONSTRAINT note_fk FOREIGN KEY (site, bin_no) REFERENCES mill.bin ON DELETE CASCADE,
  CONSTRAINT note_uk UNIQUE (bin_no) DISABLE
);
CREATE UNIQUE INDEX mill.note_ux ON mill."Note" (UPPER(site) DESC);

-- key: MILL.SACK unique(ID)
CREATE TABLE mill.sack (id NUMBER NOT NULL, tag RAW(16));
CREATE UNIQUE INDEX mill.sack_pk ON mill.sack (id);
ALTER TABLE mill.sack ADD CONSTRAINT sack_pk PRIMARY KEY (id) ENABLE NOVALIDATE;
ALTER TABLE mill.sack ADD SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS;

-- key: MILL.STONE all(ID)
CREATE TABLE mill.stone (id NUMBER NOT NULL, CONSTRAINT stone_pk PRIMARY KEY (id) ENABLE NOVALIDATE);

-- key: SHOP.VISIT unique(DOOR SEEN)
CREATE TABLE shop.visit (door NUMBER(2) NOT NULL, seen DATE NOT NULL, badge CHAR(3));
CREATE UNIQUE INDEX shop.visit_ux ON shop.visit (door, seen DESC);

-- key: YARD.CART primary(ID)
CREATE TABLE yard.cart (id NUMBER CONSTRAINT cart_pk PRIMARY KEY, kg NUMBER);

CREATE VIEW mill.bins AS SELECT * FROM mill.bin;
CREATE GLOBAL TEMPORARY TABLE mill.scratch (a NUMBER);
