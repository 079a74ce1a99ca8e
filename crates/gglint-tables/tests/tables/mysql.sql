CREATE DATABASE mill CHARACTER SET utf8mb4;
USE mill;

-- key: mill.bin primary(no site)
CREATE TABLE `bin` (
  no int unsigned AUTO_INCREMENT,
  site varchar(4) COLLATE utf8mb4_bin DEFAULT 'a;\'b' COMMENT 'it''s not null',
  kg decimal(8,2) CHECK (kg > 0),
  tonnes decimal(8,5) AS (kg / 1000) STORED,
  grade enum('fine, "white"', 'coarse)') NOT NULL,
  changed timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (no, site)
) ENGINE=InnoDB;

-- key: mill.Sack `large` unique(id)
CREATE TABLE `Sack ``large``` (
  id bigint NOT NULL,
  `Code é` char(3) NOT NULL,
  UNIQUE KEY z_id (id),
  CONSTRAINT a_code UNIQUE (`Code é`)
);

-- key: mill.note all(sack_id)+lob
CREATE TABLE note (
  sack_id bigint,
  twice bigint AS (sack_id * 2) VIRTUAL,
  remark text,
  photo longblob,
  UNIQUE (twice),
  FULLTEXT (remark),
  FOREIGN KEY (sack_id) REFERENCES `Sack ``large``` (id) ON DELETE CASCADE
);
INSERT INTO note (remark, photo) VALUES ('it''s \\\nCREATE TABLE x (a int);', 'a"b');

-- key: mill.visit unique(badge)
CREATE TABLE visit (gone int PRIMARY KEY, door int, tag varchar(9));
ALTER TABLE visit DROP gone, MODIFY door smallint NOT NULL, CHANGE tag badge varchar(200);
CREATE UNIQUE INDEX by_badge ON visit (badge(20));

-- key: mill.stone all(id)
CREATE TABLE old_stone (id int PRIMARY KEY);
ALTER TABLE old_stone DROP PRIMARY KEY;
RENAME TABLE old_stone TO stone;

-- key: mill.Stone primary(n)
CREATE TABLE Stone (n int PRIMARY KEY);

-- key: mill.in\tray all(a\b)
CREATE TABLE `in\tray` (`a\b` int);

-- key: mill.label unique(id)
CREATE TABLE label (
  word varchar(40) NOT NULL,
  id int NOT NULL,
  UNIQUE KEY a_word (word(5)),
  UNIQUE KEY z_id (id)
);

-- key: mill.reading primary(day)
CREATE TABLE reading (day date PRIMARY KEY, rpm float) PARTITION BY HASH (YEAR(day)) PARTITIONS 2;

CREATE VIEW bins AS SELECT * FROM `bin`;
DELIMITER //
CREATE PROCEDURE tidy()
BEGIN
  CREATE TABLE never (a int);
  DROP TABLE note;
END//
CREATE TRIGGER weigh BEFORE INSERT ON `bin` FOR EACH ROW BEGIN SET NEW.kg = 1; END//
DELIMITER ;
