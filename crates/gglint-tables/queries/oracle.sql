-- Exports table definitions for gglint from Oracle Database 12.2 or later. It only reads the
-- dictionary, and needs SELECT ANY DICTIONARY. It was written from Oracle's documentation and has
-- been run only against a stand-in, not against Oracle. Run it in each pluggable database:
--
--   gglint defs query --database oracle > export.sql
--   sqlplus -S -M "CSV ON" USER@SERVICE
--     SET FEEDBACK OFF TERMOUT OFF
--     SPOOL tables.csv
--     @export.sql
--     EXIT
--
-- In SQL Developer, run it and export all rows as CSV with the header.
-- To export fewer schemas, add to the condition marked SCHEMAS.
WITH owners AS (
  SELECT username AS owner FROM dba_users WHERE oracle_maintained = 'N' -- SCHEMAS
), tabs AS (
  SELECT t.owner, t.table_name, t.partitioned,
         CASE WHEN t.temporary = 'N' AND x.table_name IS NULL THEN 'TABLE' ELSE 'VIEW' END AS kind
    FROM dba_all_tables t
    JOIN owners o ON o.owner = t.owner
    LEFT JOIN dba_external_tables x ON x.owner = t.owner AND x.table_name = t.table_name
   WHERE t.nested = 'NO' AND t.secondary = 'N' AND t.dropped = 'NO'
     AND (t.iot_type IS NULL OR t.iot_type = 'IOT')
     AND t.table_name NOT LIKE 'MLOG$%' AND t.table_name NOT LIKE 'RUPD$%'
), cols AS (
  SELECT c.owner, c.table_name, c.column_name, c.internal_column_id, c.data_type, c.data_length,
         c.data_precision, c.data_scale, c.char_length, c.char_used, c.nullable, c.default_length,
         c.identity_column, c.virtual_column, c.hidden_column, c.data_type_owner
    FROM dba_tab_cols c
    JOIN owners o ON o.owner = c.owner
   WHERE c.user_generated = 'YES'
), facts (step, kind, owner, table_name, name, seq, column_name, detail, flags, parent_owner,
          parent_table) AS (
  SELECT 2, 'COLUMN', owner, table_name, NULL, internal_column_id, column_name,
         data_type || CASE
           WHEN data_type IN ('VARCHAR2', 'CHAR')
             THEN '(' || char_length || DECODE(char_used, 'C', ' CHAR)', ' BYTE)')
           WHEN data_type IN ('NVARCHAR2', 'NCHAR') THEN '(' || char_length || ')'
           WHEN data_type = 'RAW' THEN '(' || data_length || ')'
           WHEN data_type = 'NUMBER' AND data_scale IS NOT NULL
             THEN '(' || NVL(TO_CHAR(data_precision), '*') || ',' || data_scale || ')'
         END,
         DECODE(nullable, 'N', 'not_null ') || NVL2(default_length, 'default ', NULL)
           || DECODE(identity_column, 'YES', 'identity ')
           || CASE WHEN virtual_column = 'YES' AND data_type_owner IS NULL THEN 'virtual ' END
           || CASE WHEN data_type IN ('VARCHAR2', 'NVARCHAR2') AND data_length > 4000
                   THEN 'extended ' END
           || DECODE(hidden_column, 'YES', 'invisible'), NULL, NULL
    FROM cols
  UNION ALL
  SELECT 3, DECODE(k.constraint_type, 'P', 'PRIMARY', 'U', 'UNIQUE', 'FOREIGN'), k.owner,
         k.table_name, k.constraint_name, kc.position, c.column_name, NULL,
         DECODE(k.status, 'DISABLED', 'disabled ')
           || DECODE(k.validated, 'NOT VALIDATED', 'not_validated ')
           || DECODE(k.deferrable, 'DEFERRABLE', 'deferrable ')
           || DECODE(k.delete_rule, 'CASCADE', 'cascades', 'SET NULL', 'cascades'),
         p.owner, p.table_name
    FROM dba_constraints k
    JOIN dba_cons_columns kc ON kc.owner = k.owner AND kc.constraint_name = k.constraint_name
    LEFT JOIN cols c
      ON c.owner = k.owner AND c.table_name = k.table_name AND c.column_name = kc.column_name
    LEFT JOIN dba_constraints p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name
   WHERE k.constraint_type IN ('P', 'U', 'R')
  UNION ALL
  SELECT 4, DECODE(i.uniqueness, 'UNIQUE', 'UNIQUE_INDEX', 'INDEX'), i.table_owner, i.table_name,
         i.index_name, ic.column_position, c.column_name, NULL,
         DECODE(i.status, 'UNUSABLE', 'disabled ') || DECODE(i.visibility, 'INVISIBLE', 'invisible'),
         NULL, NULL
    FROM dba_indexes i
    JOIN dba_ind_columns ic ON ic.index_owner = i.owner AND ic.index_name = i.index_name
    -- A DESC column shows as a hidden column, whose expression is the column's name.
    LEFT JOIN dba_stat_extensions e
      ON ic.descend = 'DESC' AND e.owner = i.table_owner AND e.table_name = i.table_name
     AND e.extension_name = ic.column_name
    LEFT JOIN cols c
      ON c.owner = i.table_owner AND c.table_name = i.table_name
     AND c.column_name = NVL(
           REGEXP_REPLACE(TO_CHAR(SUBSTR(e.extension, 1, 200)), '^\(?"([^"]+)"\)?$', '\1'),
           ic.column_name)
   -- Only later releases have CONSTRAINT_INDEX. In the others, the name below means this column.
   CROSS JOIN (SELECT 'YES' AS constraint_index FROM dual) fallback
   -- An index that was created by itself counts even where a constraint uses it.
   WHERE NOT EXISTS (
           SELECT 1 FROM dba_constraints k
            WHERE k.owner = i.table_owner AND k.table_name = i.table_name
              AND k.index_name = i.index_name AND k.constraint_name = i.index_name)
      OR EXISTS (
           SELECT 1 FROM dba_indexes x
            WHERE x.owner = i.owner AND x.index_name = i.index_name AND constraint_index = 'NO')
  UNION ALL
  SELECT 5, 'LOG', g.owner, g.table_name, g.log_group_name, gc.position, gc.column_name,
         CASE WHEN g.log_group_type = 'ALL COLUMN LOGGING' THEN 'ALL'
              WHEN g.log_group_type IN ('PRIMARY KEY LOGGING', 'EXTENDED PRIMARY KEY LOGGING')
                THEN 'KEY'
              WHEN g.always = 'ALWAYS' AND gc.logging_property = 'LOG' THEN 'ALWAYS'
              ELSE 'SOMETIMES' END, NULL, NULL, NULL
    FROM dba_log_groups g
    LEFT JOIN dba_log_group_columns gc ON gc.owner = g.owner AND gc.log_group_name = g.log_group_name
), export_rows (step, kind, owner, table_name, name, seq, column_name, detail, flags, parent_owner,
             parent_table) AS (
  SELECT f.step, f.kind, f.owner, f.table_name, f.name, f.seq, f.column_name, f.detail, f.flags,
         f.parent_owner, f.parent_table
    FROM facts f
    JOIN tabs t ON t.owner = f.owner AND t.table_name = f.table_name AND t.kind = 'TABLE'
  UNION ALL
  SELECT 1, t.kind, t.owner, t.table_name, NULL, 0, NULL, m.support_mode,
         DECODE(t.partitioned, 'YES', 'partitioned'), NULL, NULL
    FROM tabs t
    LEFT JOIN dba_goldengate_support_mode m ON m.owner = t.owner AND m.object_name = t.table_name
  UNION ALL
  SELECT 1, 'VIEW', v.owner, v.object_name, NULL, 0, NULL, NULL, NULL, NULL, NULL
    FROM dba_objects v
    JOIN owners o ON o.owner = v.owner
   WHERE v.object_type IN ('VIEW', 'SYNONYM')
  UNION ALL
  SELECT 5, 'LOG', schema_name, NULL, NULL, 0, NULL,
         DECODE(supplemental_log_data_all, 'NO', 'KEY', 'ALL'), NULL, NULL, NULL
    FROM dba_capture_prepared_schemas
   WHERE supplemental_log_data_pk <> 'NO' OR supplemental_log_data_all <> 'NO'
  UNION ALL
  -- ADD SCHEMATRANDATA shows here.
  SELECT 5, 'LOG', schema_name, NULL, NULL, 0, NULL, 'KEY', NULL, NULL, NULL
    FROM sys.logmnr$schema_allkey_suplog
   WHERE allkey_suplog = 'YES'
  UNION ALL
  SELECT 5, 'LOG', NULL, NULL, NULL, 0, NULL,
         DECODE(supplemental_log_data_all, 'YES', 'ALL', 'KEY'), NULL, NULL, NULL
    FROM v$database
   WHERE supplemental_log_data_pk = 'YES' OR supplemental_log_data_all = 'YES'
  UNION ALL
  SELECT 5, 'LOG', NULL, NULL, NULL, 0, NULL, DECODE(all_column, 'YES', 'ALL', 'KEY'), NULL, NULL,
         NULL
    FROM dba_supplemental_logging
   WHERE primary_key = 'YES' OR all_column = 'YES'
  UNION ALL
  SELECT 9, 'END', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL FROM dual
)
SELECT 'gglint-oracle-2' AS gglint_format, kind,
       CASE WHEN SYS_CONTEXT('USERENV', 'CON_ID') <> '0'
            THEN SYS_CONTEXT('USERENV', 'CON_NAME') END AS container,
       owner, table_name, name, seq, column_name, detail, flags, parent_owner, parent_table
  FROM export_rows
 ORDER BY DECODE(step, 9, 1, 0), owner, table_name, step, name, seq;
