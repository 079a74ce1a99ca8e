-- A stand-in for Oracle's dictionary, in DuckDB's SQL. It was written from documentation, and
-- describes the tables of crates/gglint-tables/tests/tables/oracle.sql.
CREATE SCHEMA sys;
CREATE TABLE dual AS SELECT 'X' AS dummy;
CREATE MACRO sys_context(namespace, name) AS '0';

CREATE TABLE dba_users AS FROM (VALUES
  ('MILL', 'N'), ('SHOP', 'N'), ('YARD', 'N'), ('SYS', 'Y')
) t (username, oracle_maintained);

CREATE TABLE dba_all_tables AS
SELECT *, 'NO' AS nested, 'N' AS secondary, 'NO' AS dropped, NULL::text AS iot_type FROM (VALUES
  ('MILL', 'BIN', 'YES', 'N'), ('MILL', 'Note', 'NO', 'N'), ('MILL', 'SACK', 'NO', 'N'),
  ('MILL', 'STONE', 'NO', 'N'), ('SHOP', 'VISIT', 'NO', 'N'), ('YARD', 'CART', 'NO', 'N'),
  ('MILL', 'SCRATCH', 'NO', 'Y'), ('MILL', 'MLOG$_BIN', 'NO', 'N'), ('SYS', 'OBJ$', 'NO', 'N')
) t (owner, table_name, partitioned, temporary);
CREATE TABLE dba_external_tables (owner text, table_name text);
CREATE TABLE dba_objects AS SELECT 'MILL' AS owner, 'BINS' AS object_name, 'VIEW' AS object_type;
CREATE TABLE dba_goldengate_support_mode AS
SELECT owner, table_name AS object_name, 'FULL' AS support_mode FROM dba_all_tables;

CREATE TABLE dba_tab_cols (
  owner text, table_name text, internal_column_id int, column_name text, data_type text,
  data_length int, nullable text, char_length int DEFAULT 0, char_used text, data_precision int,
  data_scale int, default_length int, identity_column text DEFAULT 'NO',
  virtual_column text DEFAULT 'NO', hidden_column text DEFAULT 'NO',
  user_generated text DEFAULT 'YES', data_type_owner text
);
INSERT INTO dba_tab_cols (owner, table_name, internal_column_id, column_name, data_type,
                          data_length, nullable, char_length, char_used) VALUES
  ('MILL', 'BIN', 1, 'NO', 'NUMBER', 22, 'N', 0, NULL),
  ('MILL', 'BIN', 2, 'SITE', 'VARCHAR2', 16, 'N', 4, 'C'),
  ('MILL', 'BIN', 3, 'KG', 'NUMBER', 22, 'Y', 0, NULL),
  ('MILL', 'BIN', 4, 'TONNES', 'NUMBER', 22, 'Y', 0, NULL),
  ('MILL', 'Note', 1, 'SITE', 'VARCHAR2', 16, 'N', 4, 'C'),
  ('MILL', 'Note', 2, 'BIN_NO', 'NUMBER', 22, 'N', 0, NULL),
  ('MILL', 'Note', 3, 'BRIEF', 'NVARCHAR2', 4000, 'Y', 2000, 'C'),
  ('MILL', 'Note', 4, 'REMARK', 'NVARCHAR2', 6000, 'Y', 3000, 'C'),
  ('MILL', 'Note', 5, 'PHOTO', 'BLOB', 4000, 'Y', 0, NULL),
  ('MILL', 'Note', 6, 'SYS_NC00006$', 'RAW', 25, 'Y', 0, NULL),
  ('MILL', 'SACK', 1, 'ID', 'NUMBER', 22, 'N', 0, NULL),
  ('MILL', 'SACK', 2, 'TAG', 'RAW', 16, 'Y', 0, NULL),
  ('MILL', 'STONE', 1, 'ID', 'NUMBER', 22, 'N', 0, NULL),
  ('MILL', 'SCRATCH', 1, 'A', 'NUMBER', 22, 'Y', 0, NULL),
  ('SHOP', 'VISIT', 1, 'DOOR', 'NUMBER', 22, 'N', 0, NULL),
  ('SHOP', 'VISIT', 2, 'SEEN', 'DATE', 7, 'N', 0, NULL),
  ('SHOP', 'VISIT', 3, 'BADGE', 'CHAR', 3, 'Y', 3, 'B'),
  ('SHOP', 'VISIT', 4, 'SYS_NC00004$', 'RAW', 12, 'Y', 0, NULL),
  ('YARD', 'CART', 1, 'ID', 'NUMBER', 22, 'N', 0, NULL),
  ('YARD', 'CART', 2, 'KG', 'NUMBER', 22, 'Y', 0, NULL);
UPDATE dba_tab_cols SET identity_column = 'YES', default_length = 28 WHERE column_name = 'NO';
UPDATE dba_tab_cols SET default_length = 4 WHERE (table_name, column_name) = ('BIN', 'SITE');
UPDATE dba_tab_cols SET data_precision = 8, data_scale = 2
 WHERE (table_name, column_name) = ('BIN', 'KG');
UPDATE dba_tab_cols SET data_precision = 2, data_scale = 0 WHERE column_name = 'DOOR';
UPDATE dba_tab_cols SET virtual_column = 'YES', default_length = 9 WHERE column_name = 'TONNES';
UPDATE dba_tab_cols SET virtual_column = 'YES', hidden_column = 'YES', user_generated = 'NO'
 WHERE column_name LIKE 'SYS_NC%';
CREATE TABLE dba_stat_extensions AS FROM (VALUES
  ('MILL', 'Note', 'SYS_NC00006$', '(UPPER("SITE"))'), ('SHOP', 'VISIT', 'SYS_NC00004$', '("SEEN")')
) t (owner, table_name, extension_name, extension);

CREATE TABLE dba_constraints AS FROM (VALUES
  ('MILL', 'BIN', 'BIN_PK', 'P', 'ENABLED', 'VALIDATED', 'DEFERRABLE', 'BIN_PK', NULL, NULL, NULL),
  ('MILL', 'Note', 'NOTE_FK', 'R', 'ENABLED', 'VALIDATED', 'NOT DEFERRABLE', NULL,
   'CASCADE', 'MILL', 'BIN_PK'),
  ('MILL', 'Note', 'NOTE_UK', 'U', 'DISABLED', 'NOT VALIDATED', 'NOT DEFERRABLE', NULL,
   NULL, NULL, NULL),
  ('MILL', 'SACK', 'SACK_PK', 'P', 'ENABLED', 'NOT VALIDATED', 'NOT DEFERRABLE', 'SACK_PK',
   NULL, NULL, NULL),
  ('MILL', 'STONE', 'STONE_PK', 'P', 'ENABLED', 'NOT VALIDATED', 'NOT DEFERRABLE', 'STONE_PK',
   NULL, NULL, NULL),
  ('YARD', 'CART', 'CART_PK', 'P', 'ENABLED', 'VALIDATED', 'NOT DEFERRABLE', 'CART_PK',
   NULL, NULL, NULL)
) t (owner, table_name, constraint_name, constraint_type, status, validated, "deferrable",
     index_name, delete_rule, r_owner, r_constraint_name);
CREATE TABLE dba_cons_columns AS FROM (VALUES
  ('MILL', 'BIN_PK', 1, 'SITE'), ('MILL', 'BIN_PK', 2, 'NO'), ('MILL', 'NOTE_FK', 1, 'SITE'),
  ('MILL', 'NOTE_FK', 2, 'BIN_NO'), ('MILL', 'NOTE_UK', 1, 'BIN_NO'), ('MILL', 'SACK_PK', 1, 'ID'),
  ('MILL', 'STONE_PK', 1, 'ID'), ('YARD', 'CART_PK', 1, 'ID')
) t (owner, constraint_name, "position", column_name);

CREATE TABLE dba_indexes AS
SELECT *, owner AS table_owner, 'VALID' AS status, 'VISIBLE' AS visibility FROM (VALUES
  ('MILL', 'BIN', 'BIN_PK', 'NONUNIQUE', 'YES'), ('MILL', 'Note', 'NOTE_UX', 'UNIQUE', 'NO'),
  ('MILL', 'SACK', 'SACK_PK', 'UNIQUE', 'NO'), ('MILL', 'STONE', 'STONE_PK', 'UNIQUE', 'YES'),
  ('SHOP', 'VISIT', 'VISIT_UX', 'UNIQUE', 'NO'), ('YARD', 'CART', 'CART_PK', 'UNIQUE', 'YES')
) t (owner, table_name, index_name, uniqueness, constraint_index);
CREATE TABLE dba_ind_columns AS FROM (VALUES
  ('MILL', 'BIN_PK', 1, 'SITE', 'ASC'), ('MILL', 'BIN_PK', 2, 'NO', 'ASC'),
  ('MILL', 'NOTE_UX', 1, 'SYS_NC00006$', 'DESC'), ('MILL', 'SACK_PK', 1, 'ID', 'ASC'),
  ('MILL', 'STONE_PK', 1, 'ID', 'ASC'), ('SHOP', 'VISIT_UX', 1, 'DOOR', 'ASC'),
  ('SHOP', 'VISIT_UX', 2, 'SYS_NC00004$', 'DESC'), ('YARD', 'CART_PK', 1, 'ID', 'ASC')
) t (index_owner, index_name, column_position, column_name, descend);

CREATE TABLE dba_log_groups AS FROM (VALUES
  ('MILL', 'BIN', 'SYS_C001', 'PRIMARY KEY LOGGING', 'ALWAYS'),
  ('MILL', 'BIN', 'BIN_LG', 'USER LOG GROUP', 'ALWAYS'),
  ('MILL', 'SACK', 'SYS_C002', 'EXTENDED PRIMARY KEY LOGGING', 'ALWAYS')
) t (owner, table_name, log_group_name, log_group_type, "always");
CREATE TABLE dba_log_group_columns AS FROM (VALUES ('MILL', 'BIN_LG', 1, 'KG', 'LOG'))
  t (owner, log_group_name, "position", column_name, logging_property);

-- MILL was prepared without logging, SHOP had ADD SCHEMATRANDATA, and YARD logs all columns.
CREATE TABLE dba_capture_prepared_schemas AS FROM (VALUES
  ('MILL', 'NO', 'NO'), ('SHOP', 'NO', 'NO'), ('YARD', 'NO', 'EXPLICIT')
) t (schema_name, supplemental_log_data_pk, supplemental_log_data_all);
CREATE TABLE sys."logmnr$schema_allkey_suplog" AS FROM (VALUES ('SHOP', 'YES'), ('MILL', 'NO'))
  t (schema_name, allkey_suplog);
CREATE TABLE "v$database" AS
SELECT 'NO' AS supplemental_log_data_pk, 'NO' AS supplemental_log_data_all;
CREATE TABLE dba_supplemental_logging AS SELECT 'NO' AS primary_key, 'NO' AS all_column;
