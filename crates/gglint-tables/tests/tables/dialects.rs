use crate::{check, columns, ddl, keys, set, table};

#[test]
fn postgresql() {
    check(&[
        (
            "-- PostgreSQL database dump\nCREATE TABLE public.Item (id integer, \"Tags\" text[] DEFAULT ARRAY['a', 'b']);
             CREATE FUNCTION f() RETURNS void AS $_$ CREATE TABLE x (a int); it's $_$ LANGUAGE sql;
             COPY public.item (id) FROM stdin;\n1\tit's\ncreate table y (a int);\n\\.\n
             ALTER TABLE ONLY public.item\n ADD CONSTRAINT item_pkey PRIMARY KEY (id);",
            "public.item primary(id)",
        ),
        ("SET search_path = shop, pg_catalog;\ncreate table t (a text, b json);", "shop.t all(a)+lob"),
        ("create table t (a text unique, b text default E'it\\'s');", "t unique(a)"),
        ("create table t (a serial primary key, b int); alter table t drop constraint t_pkey;", "t all(a b)"),
        ("create table t (a text); create unique index on t using btree (a) where a > '';", "t all(a)"),
        ("create table t (a text); create unique index on t (lower(a));", "t all(a)"),
        ("create table t (a text); create unique index on t (a text_pattern_ops desc nulls last);", "t unique(a)"),
        ("create table t (a text); create unique index u on t (a); alter table t add primary key \
          using index u;", "t primary(a)"),
        ("create table t (a text); do $$ begin alter table t add primary key (a); end $$;", "t unknown"),
        ("create table t (a text primary key); create table u (b int) inherits (t);", "t primary(a), u all(a b)"),
        ("create table t (a text); /* a /* b */ alter table t add unique (a); */", "t all(a)"),
        ("create table a.t (x text); alter table a.t set schema b; alter table b.t rename x to y;", "b.t all(y)"),
        ("create temp table t (a text); create unlogged table u (a text); create table v (like t);", "v unknown"),
    ]);
}

#[test]
fn a_postgresql_partition_has_the_keys_of_its_parent() {
    check(&[(
        "create table t (a text) partition by list (a);
         create table u partition of t for values in ('u');
         create table v (a text not null);
         alter table only t attach partition v for values in ('v');
         alter table t add primary key (a);",
        "t primary(a), u primary(a), v primary(a)",
    )]);
}

#[test]
fn postgresql_alters_columns() {
    let set = ddl("create table t (a bigserial, b int default 1, c int not null, d varchar(5),
           e int generated always as (b * 2) stored, f text default null::text);
         alter table t alter b drop default, alter column b set not null, alter c drop not null,
           alter d type varchar(9) using d::varchar, alter c add generated always as identity;");
    assert_eq!(columns(table(&set, "t")), "a!# b! c# d e~ f");
    assert_eq!(table(&set, "t").columns()[3].data_type().length, Some(9));
}

#[test]
fn mysql() {
    check(&[
        (
            "USE `shop`;\n# it's a comment\nCREATE TABLE `Item` (`id` int(11) unsigned NOT NULL COMMENT 'it\\'s',
               `k` enum('a,b','c)') CHARACTER SET utf8 DEFAULT \"c)\", UNIQUE KEY `u` (`id`,`k`(3)) USING BTREE,
               FULLTEXT KEY (`k`)) ENGINE=InnoDB /*!50100 PARTITION BY HASH (id) */;
             /*!40000 ALTER TABLE `Item` DISABLE KEYS */;
             INSERT INTO `Item` VALUES (1,'\\\\'),(2,'\\' create table x (a int)');",
            "shop.Item unique(id k)",
        ),
        (
            "create table `t` (a int);\nDELIMITER $$\ncreate definer=`a`@`b` procedure p() begin
               drop table t; create table x (a int); end$$\ncreate table u (a int key)$$\nDELIMITER ;",
            "t all(a), u primary(a)",
        ),
        ("create table `t` (a int, b text); alter table t add primary key (A), algorithm=inplace;", "t primary(a)"),
        ("create table `t` (a int unique, b text); alter table t drop index a;", "t all(a)+lob"),
        ("create table `t` (a int, b int, primary key (a, b)); alter table t drop a;", "t primary(b)"),
        ("create table `t` (a int primary key); alter table t change a b bigint first, rename to \
          u;", "u primary(b)"),
        ("create table `t` (a int, b int as (a + 1) virtual, unique (b));", "t all(a)"),
        ("create table `t` (a int); create table n (a int key); drop table t; rename table n to t;", "t primary(a)"),
        ("create table t (a int, b int, key k (b), unique index u (a));", "T all(A B)"),
    ]);
}

#[test]
fn sql_server() {
    check(&[
        (
            "SET ANSI_NULLS ON\nGO\nIF OBJECT_ID(N'dbo.T') IS NULL BEGIN CREATE TABLE [dbo].[My]]T](
               [Id] [int] IDENTITY(1,1) NOT FOR REPLICATION NOT NULL, [Twice] AS [Id]*2
             CONSTRAINT [PK] PRIMARY KEY CLUSTERED ([Id] ASC) WITH (PAD_INDEX = OFF) ON [PRIMARY]) ON [PRIMARY]\nEND\nGO",
            "dbo.My]T primary(Id)",
        ),
        ("create table dbo.t (a int, b nvarchar(max), c timestamp)\ngo", "dbo.t all(a)+lob"),
        ("create table dbo.t (a int)\n\
          alter table DBO.T with nocheck add b int, constraint pk primary key (B)\nprint 'ok'", "dbo.t primary(b)"),
        ("create table dbo.t (a int, b int, c int)\ngo\nalter table dbo.t drop column a, b", "dbo.t all(c)"),
        ("create table dbo.t (a int)\ngo\ncreate proc p as\ncreate table #x (a int)\n\
          drop table dbo.t\ngo", "dbo.t all(a)"),
        ("create table dbo.t (a int, index i unique (a))\ngo\nalter index i on dbo.t disable", "dbo.t all(a)"),
        ("create table dbo.t (a int)\ngo\nexec sp_rename N'dbo.t.a', 'b', 'COLUMN'", "dbo.t unknown"),
    ]);
    let set = ddl("create table dbo.t (a int not null, b int)\ngo
         alter table dbo.t add constraint d default (0) for b\ngo
         alter table dbo.t alter column a bigint\ngo
         alter table dbo.t with check add constraint f foreign key (b) references dbo.p (id)\ngo
         alter table dbo.t nocheck constraint f");
    assert_eq!(columns(table(&set, "dbo.t")), "a b=");
    assert!(!table(&set, "dbo.t").foreign_keys()[0].enabled);
}

#[test]
fn db2() {
    check(&[(
        "-- This CLP file was created using DB2LOOK\nCONNECT TO SAMPLE;\nSET CURRENT SCHEMA = \"MILL    \";
         CREATE TABLE T (A CHAR(16 OCTETS) FOR BIT DATA NOT NULL WITH DEFAULT , B LONG VARCHAR ) IN \"TS\" ORGANIZE BY ROW;
         CREATE TABLE U (A INTEGER, B CLOB(1M) LOGGED NOT COMPACT) DATA CAPTURE CHANGES;
         ALTER TABLE \"MILL    \".\"T\" ADD PRIMARY KEY (\"A\") ENFORCED;
         CREATE UNIQUE WHERE NOT NULL INDEX I ON U (A ASC) COMPRESS NO;",
        "MILL.T primary(A), MILL.U unique(A)",
    )]);
}

#[test]
fn a_script_without_a_dialect_takes_that_of_its_folder() {
    let set = set(&[
        ("V1__a.sql", "create table a (id bigserial primary key);"),
        ("V2__b.sql", "create table b (id int unique); create table c (id int primary key);"),
        ("V3__c.sql", "alter table c drop constraint c_pkey; alter table c add n int;"),
    ]);
    assert_eq!(keys(&set), "a primary(id), b unique(id), c all(id n)");
}
