-- Exports table definitions for gglint from PostgreSQL 11 or later. It only reads the catalogue.
-- Run it in each database, with a psql of version 12 or later:
--
--   gglint defs query --database postgresql > export.sql
--   psql -X --csv -f export.sql DATABASE > tables.csv
--
-- To export fewer schemas, add to the condition marked SCHEMAS.
WITH tables AS (
  SELECT c.oid, n.nspname::text AS owner, c.relname::text AS table_name, c.relkind,
         c.relreplident, c.relispartition,
         c.relkind IN ('r', 'p') AND c.relpersistence = 'p' AS is_table
    FROM pg_catalog.pg_class c
    JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
   WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
     AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' -- SCHEMAS
), facts (oid, step, kind, name, seq, column_name, detail, flags, parent) AS (
  SELECT tables.oid, 1, CASE WHEN is_table THEN 'TABLE' ELSE 'VIEW' END, '', 0, '',
         CASE WHEN NOT is_table THEN '' ELSE 'REPLICA IDENTITY ' || CASE relreplident
           WHEN 'f' THEN 'FULL' WHEN 'n' THEN 'NOTHING' WHEN 'i' THEN 'USING INDEX' ELSE 'DEFAULT'
         END END,
         CASE relkind WHEN 'p' THEN 'partitioned' ELSE '' END, h.inhparent
    FROM tables
    LEFT JOIN pg_catalog.pg_inherits h ON h.inhrelid = tables.oid AND relispartition
  UNION ALL
  SELECT a.attrelid, 2, 'COLUMN', '', a.attnum, a.attname::text,
         pg_catalog.format_type(a.atttypid, a.atttypmod),
         concat_ws(' ',
           CASE WHEN a.attnotnull THEN 'not_null' END,
           CASE WHEN a.atthasdef AND g.kind = '' THEN 'default' END,
           CASE WHEN a.attidentity <> '' THEN 'identity' END,
           CASE g.kind WHEN 's' THEN 'stored' WHEN 'v' THEN 'virtual' END), NULL
    FROM pg_catalog.pg_attribute a
    JOIN tables t ON t.oid = a.attrelid
    -- PostgreSQL 11 has no attgenerated, so the query cannot name it as a column.
   CROSS JOIN LATERAL (SELECT coalesce(to_jsonb(a) ->> 'attgenerated', '') AS kind) g
   WHERE a.attnum > 0 AND NOT a.attisdropped
  UNION ALL
  SELECT i.indrelid, 3,
         CASE WHEN i.indisprimary THEN 'PRIMARY' WHEN k.oid IS NOT NULL THEN 'UNIQUE'
              WHEN i.indisunique THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
         c.relname::text, p.seq::int, coalesce(a.attname::text, ''), '',
         concat_ws(' ',
           CASE WHEN NOT i.indisvalid THEN 'disabled' END,
           CASE WHEN k.condeferrable THEN 'deferrable' END,
           CASE WHEN i.indpred IS NOT NULL THEN 'partial' END), NULL
    FROM pg_catalog.pg_index i
    JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
    LEFT JOIN pg_catalog.pg_constraint k ON k.conindid = i.indexrelid AND k.contype IN ('p', 'u')
   CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY AS p (attnum, seq)
    LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = p.attnum
   WHERE p.seq <= i.indnkeyatts AND NOT i.indisexclusion
  UNION ALL
  SELECT k.conrelid, 4, 'FOREIGN', k.conname::text, p.seq::int, a.attname::text, '',
         concat_ws(' ',
           CASE WHEN k.condeferrable THEN 'deferrable' END,
           CASE WHEN k.confdeltype IN ('c', 'n', 'd') THEN 'cascades' END), k.confrelid
    FROM pg_catalog.pg_constraint k
   CROSS JOIN unnest(k.conkey) WITH ORDINALITY AS p (attnum, seq)
    JOIN pg_catalog.pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = p.attnum
   WHERE k.contype = 'f' AND k.conparentid = 0
)
SELECT 'gglint-postgresql-2' AS gglint_format, kind, '' AS container, owner, table_name, name, seq,
       column_name, detail, flags, parent_owner, parent_table
  FROM (
  SELECT f.step, f.kind, t.owner, t.table_name, f.name, f.seq, f.column_name, f.detail, f.flags,
         coalesce(n.nspname::text, '') AS parent_owner, coalesce(c.relname::text, '') AS parent_table
    FROM facts f
    JOIN tables t ON t.oid = f.oid AND (t.is_table OR f.step = 1)
    LEFT JOIN pg_catalog.pg_class c ON c.oid = f.parent
    LEFT JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  UNION ALL
  SELECT 9, 'END', '', '', '', 0, '', '', '', '', ''
  ) AS export
 ORDER BY step = 9, owner, table_name, step, name, seq;
