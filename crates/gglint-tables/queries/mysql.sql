-- Exports table definitions for gglint from MySQL or MariaDB. It only reads information_schema.
--
--   gglint defs query --database mysql > export.sql
--   mysql --batch < export.sql > tables.tsv
--
-- To export fewer schemas, add to the condition marked SCHEMAS.
SELECT 'gglint-mysql-2' AS gglint_format, kind, '' AS container, owner, table_name, name, seq,
       column_name, detail, flags, parent_owner, parent_table
  FROM (
  SELECT 1 AS step, IF(table_type LIKE '%VIEW' OR table_type = 'SEQUENCE', 'VIEW', 'TABLE') AS kind,
         table_schema AS owner, table_name AS table_name, '' AS name, 0 AS seq, '' AS column_name,
         '' AS detail, IF(create_options LIKE '%partitioned%', 'partitioned', '') AS flags,
         '' AS parent_owner, '' AS parent_table
    FROM information_schema.tables
  UNION ALL
  SELECT 2, 'COLUMN', table_schema, table_name, '', ordinal_position, column_name,
         IF(data_type IN ('enum', 'set'), data_type, column_type),
         CONCAT_WS(' ',
           IF(is_nullable = 'NO', 'not_null', NULL),
           IF(column_default IS NOT NULL AND column_default <> 'NULL', 'default', NULL),
           IF(extra LIKE '%auto_increment%', 'identity', NULL),
           IF(extra LIKE '%VIRTUAL%', 'virtual', NULL),
           IF(extra LIKE '%STORED%', 'stored', NULL),
           IF(extra LIKE '%INVISIBLE%', 'invisible', NULL),
           IF(column_key = 'PRI', 'primary', NULL)), '', ''
    FROM information_schema.columns
  UNION ALL
  SELECT 3, CASE WHEN index_name = 'PRIMARY' THEN 'PRIMARY'
                 WHEN non_unique = 0 THEN 'UNIQUE_INDEX' ELSE 'INDEX' END,
         table_schema, table_name, IF(index_name = 'PRIMARY', '', index_name), seq_in_index,
         COALESCE(column_name, ''), '', IF(sub_part IS NULL, '', 'prefix'), '', ''
    FROM information_schema.statistics
  UNION ALL
  SELECT 4, 'FOREIGN', k.table_schema, k.table_name, k.constraint_name, k.ordinal_position,
         k.column_name, '', IF(r.delete_rule IN ('CASCADE', 'SET NULL'), 'cascades', ''),
         k.referenced_table_schema, k.referenced_table_name
    FROM information_schema.key_column_usage k
    JOIN information_schema.referential_constraints r
      ON r.constraint_schema = k.constraint_schema AND r.table_name = k.table_name
     AND r.constraint_name = k.constraint_name
     -- Names that differ only in case can be those of two tables.
     AND HEX(r.constraint_schema) = HEX(k.constraint_schema)
     AND HEX(r.table_name) = HEX(k.table_name)
   WHERE k.referenced_table_name IS NOT NULL
  UNION ALL
  SELECT 9, 'END', '', '', '', 0, '', '', '', '', ''
  ) AS facts
 WHERE step = 9
    OR owner NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') -- SCHEMAS
 ORDER BY step = 9, owner, table_name, step, name, seq;
