use crate::formatted;

#[track_caller]
fn assert_formats(pairs: &[(&str, &str)]) {
    for (old, new) in pairs {
        assert_eq!(formatted(&format!("{old}\n"), 60), format!("{new}\n"));
    }
}

#[track_caller]
fn assert_stays(texts: &[&str]) {
    texts.iter().for_each(|text| assert_formats(&[(text, text)]));
}

#[test]
fn keywords_get_capitals_and_spacing_is_regular() {
    assert_formats(&[
        ("  replicat   rshop  ", "REPLICAT rshop"),
        ("rmthost h ,mgrport\t7809", "RMTHOST h, MGRPORT 7809"),
        ("reperror( default,abend )", "REPERROR (DEFAULT, ABEND)"),
        ("discardfile ./a.dsc,purge", "DISCARDFILE ./a.dsc, PURGE"),
        ("map a.t target b.t keycols(x y,) ,;", "MAP a.t, TARGET b.t, KEYCOLS (x, y);"),
        ("table a.t,where(x>1 and(y<>2));", "TABLE a.t, WHERE (x > 1 AND (y <> 2));"),
        ("map a.t,\n\n  target b.t\n;", "MAP a.t, TARGET b.t;"),
        ("table a.t,tokens(tk-a=@colstat(null));", "TABLE a.t, TOKENS (tk-a = @COLSTAT (NULL));"),
        ("setenv( Sid='a b' )", "SETENV (Sid = 'a b')"),
        ("mapexclude hr.tmp* ;", "MAPEXCLUDE hr.tmp*;"),
        ("include   ./Lib.mac", "INCLUDE ./Lib.mac"),
    ]);
}

#[test]
fn a_name_that_is_also_a_keyword_keeps_its_case() {
    assert_formats(&[
        ("useridalias pass domain domain", "USERIDALIAS pass DOMAIN domain"),
        ("map target.map, target target.table;", "MAP target.map, TARGET target.table;"),
        ("table a.t, keycols(target, filter);", "TABLE a.t, KEYCOLS (target, filter);"),
        (
            "map a.t,target b.t,colmap(usedefaults=target);",
            "MAP a.t, TARGET b.t, COLMAP (usedefaults = target);",
        ),
        ("table a.t,tokens(a=@date(dd,mm,x));", "TABLE a.t, TOKENS (a = @DATE (dd, mm, x));"),
    ]);
}

#[test]
fn values_keep_the_signs_inside_them() {
    assert_formats(&[
        ("setenv(Fmt=a,b  c)", "SETENV (Fmt=a,b  c)"),
        ("table a.t,filter(x-1>y*2);", "TABLE a.t, FILTER (x-1 > y*2);"),
        ("userid u@h:1/s,password a(b=c", "USERID u@h:1/s, PASSWORD a(b=c"),
        ("userid u,password x ,encryptkey k", "USERID u, PASSWORD x , ENCRYPTKEY k"),
    ]);
}

#[test]
fn a_long_mapping_gets_one_option_or_entry_to_a_line() {
    assert_formats(&[(
        "map shop.orders,target dr.orders,keycols(id),sqlexec(id look,query 'select a from b \
         where c=:p',params(required p=id)),colmap(usedefaults a=b,kind=@case(code,'a','first',\
         'b','second','c','third','d','fourth','other')),where(region='north-north-east' and \
         amount>1000000 or amount<10000);",
        "MAP shop.orders, TARGET dr.orders,
  KEYCOLS (id),
  SQLEXEC (
    ID look,
    QUERY 'select a from b where c=:p',
    PARAMS (REQUIRED p = id)
  ),
  COLMAP (
    USEDEFAULTS,
    a = b,
    kind = @CASE (code, 'a', 'first', 'b', 'second', 'c',
      'third', 'd', 'fourth', 'other')
  ),
  WHERE (region = 'north-north-east' AND amount > 1000000
    OR amount < 10000);",
    )]);
}

#[test]
fn line_ends_that_carry_meaning_stay() {
    assert_formats(&[
        ("ddl&\n      include mapped", "DDL &\n  INCLUDE MAPPED"),
        ("map a.t,&\ntarget b.t;", "MAP a.t, &\n  TARGET b.t;"),
        (
            "map a.t,target b.t,colmap(a=b   -- why\n--c=d,\n        e=f\n  );",
            "MAP a.t, TARGET b.t, COLMAP (a = b,   -- why\n  --c=d,\n  e = f\n);",
        ),
        ("\ncharset utf-8", "\nCHARSET utf-8"),
    ]);
    assert_stays(&["table a.t; table a.u;", "map a.t,\ntarget b.t, colmap(comment=x);"]);
}

#[test]
fn a_macro_keeps_its_body_and_a_call_its_arguments() {
    assert_formats(&[(
        "macro #m params (#a) begin\n  target=#a\nend;\nmap a.t,target b.t,colmap(x=y,#m( z ));",
        "MACRO #m PARAMS (#a) BEGIN\n  target=#a\nEND;\n\
         MAP a.t, TARGET b.t, COLMAP (x = y, #m( z ));",
    )]);
    let table = "MACRO #t PARAMS (#s) BEGIN #s.orders END;\n";
    assert_formats(&[(
        &format!("{table}map #t(hr),target #t(dr);"),
        &format!("{table}MAP #t(hr), TARGET #t(dr);"),
    )]);
    assert_stays(&["MACRO #pw BEGIN ab--cd  end;\nEND;", "userid u,password ab--cd,encryptkey k"]);
}

#[test]
fn what_is_not_understood_stays() {
    assert_stays(&[
        "  batchsqll   x  ",
        "map a.t,target b.t,colmapp(a=b);",
        "map a.t,target b.t,colmap(a=@nosuch(b));",
        "map a.t,target b.t,colmap(a=);",
        "map a.t,target b.t",
        "map {{ s }}.t,target b.t;",
        "reportcount  every  often",
        "map a.t,\u{a0}target b.t;",
        "a ' {% \n batchsql %}",
        "{% if x %}batchsql{% endif %}",
    ]);
}

#[test]
fn blank_lines_and_line_ends() {
    assert_eq!(
        formatted("\r\n  -- a \r\n\r\n \r\n\r\nbatchsql  -- b\r\n          -- c", 60),
        "-- a \r\n\r\nBATCHSQL  -- b\r\n          -- c\r\n"
    );
    assert_eq!(
        formatted("ddl\rtable a.t,keycols(a);\r\r", 20),
        "DDL\rTABLE a.t,\r  KEYCOLS (a);\r"
    );
    assert_formats(&[(
        "{% if x %}\n  batchsql\n\n\n{% endif %}",
        "{% if x %}\n  BATCHSQL\n\n\n{% endif %}",
    )]);
}
