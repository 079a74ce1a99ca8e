//! Seeded random files. [`formatted`] checks that each keeps its words and settles in one pass.

use fastrand::Rng;

use crate::{NoIncludes, file, formatted};

/// A word in capitals is a keyword, and `~` is an optional comma.
const MAPPINGS: [&str; 3] = ["MAP hr.target ~ TARGET dr.Map", "TABLE pdb.hr.*", "TABLE \"Hr\".t"];
const OPTIONS: [&str; 8] = [
    "KEYCOLS ( id ~ target ~ \"Name\" )",
    "COLMAP ( USEDEFAULTS , a = b , filter = @IF ( x > -1 , 'a  b' , @COLSTAT ( NULL ) ) )",
    "FILTER ( ON UPDATE , @STREQ ( a , 'x--y' ) AND ( b <= 2 OR c <> 3 ) )",
    "WHERE ( a = @PRESENT AND b = 'x' )",
    "SQLEXEC ( ID id , QUERY 'select 1' , PARAMS ( p = a , q = b ) )",
    "MAPEXCEPTION ( TARGET x.err ~ INSERTALLRECORDS ~ COLMAP ( a = b , c = d ) )",
    "RESOLVECONFLICT ( UPDATEROWEXISTS , ( DEFAULT , USEMAX ( ts ) ) )",
    "REPERROR ( 1403 , DISCARD )",
];
const PARAMETERS: [&str; 5] = [
    "USERIDALIAS pass DOMAIN domain",
    "REPERROR ( DEFAULT , ABEND )",
    "DISCARDFILE ./Dir/a.dsc , APPEND , MEGABYTES 10",
    "DDL INCLUDE MAPPED OBJNAME hr.*",
    "HANDLECOLLISIONS",
];
const NOISE: [&str; 22] = [
    " ",
    "\n",
    "\r\n",
    "\r",
    "\n\n\n",
    "\t",
    " &\n",
    " -- Note \n",
    "\n--x\n",
    ",",
    ";",
    "(",
    ")",
    "'",
    "#m()",
    "{{ v }}",
    "\n{% if a %}\n",
    " comment ",
    "\u{a0}",
    "é",
    " password p--w ",
    "\ninclude a.inc\n",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn statement(rng: &mut Rng) -> String {
    if rng.bool() {
        return pick(rng, &PARAMETERS).to_owned();
    }
    let options: String = (0..rng.usize(..4)).flat_map(|_| [" ~ ", pick(rng, &OPTIONS)]).collect();
    format!("{}{options} ;", pick(rng, &MAPPINGS))
}

/// Types a statement in one of the ways that mean the same.
fn typed(statement: &str, rng: &mut Rng) -> String {
    let mut text = pick(rng, &["", "  ", "\t"]).to_owned();
    for word in statement.replace("'a  b'", "'a__b'").replace("select 1", "select__1").split(' ') {
        let is_keyword = word.bytes().all(|it| it.is_ascii_uppercase() || it == b'@');
        match word {
            "~" => text += pick(rng, &[",", " "]),
            "(" | ")" | "," | "=" if rng.bool() => {
                text = text.trim_end_matches(' ').to_owned() + word
            }
            _ if is_keyword && rng.bool() => text += &word.to_lowercase(),
            _ => text += &word.replace("__", "  "),
        }
        let may_break = statement.ends_with(';') && matches!(word, "(" | ",");
        text +=
            if may_break { pick(rng, &[" ", "\n", "\n\n    "]) } else { pick(rng, &[" ", "  "]) };
    }
    text + "\n"
}

#[test]
fn every_way_of_typing_a_file_gives_one_text() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let statements: Vec<_> = (0..4).map(|_| statement(rng)).collect();
        let width = rng.usize(1..140);
        let [a, b] =
            [(); 2].map(|()| statements.iter().map(|it| typed(it, rng)).collect::<String>());
        let result = formatted(&a, width);
        assert_eq!(result, formatted(&b, width), "seed {seed}");
        // Each keyword is in capitals, and no name is.
        let letters = |text: &str| text.replace(|it: char| !it.is_alphabetic(), "");
        assert_eq!(letters(&result), letters(&statements.concat()), "seed {seed}");
    }
}

#[test]
fn a_damaged_file_settles_and_keeps_its_statements_and_errors() {
    let shape = |text: &str| {
        let parsed = gglint_syntax::parse(file(text), &mut NoIncludes);
        let clauses = |it: &gglint_syntax::Statement| it.mapping().map(|map| map.clauses.len());
        let statements: Vec<_> =
            parsed.statements.iter().map(|it| (it.name().to_owned(), clauses(it))).collect();
        (statements, parsed.errors.iter().map(|it| it.kind).collect::<Vec<_>>())
    };
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let mut text = pick(rng, &["", "macro #m begin a = b end;\n"]).to_owned();
        text.extend((0..3).map(|_| typed(&statement(rng), rng)));
        for _ in 0..rng.usize(1..4) {
            text.insert_str(text.floor_char_boundary(rng.usize(..=text.len())), pick(rng, &NOISE));
        }
        let result = formatted(&text, rng.usize(1..140));
        assert_eq!(shape(&result), shape(&text), "seed {seed}: {text:?}\n{result:?}");
    }
}

#[test]
fn any_run_of_tokens_settles() {
    const TOKENS: [&str; 44] = [
        "\n",
        "\n",
        "\n",
        " ",
        " ",
        " ",
        "\r",
        "\r\n",
        "\t",
        ",",
        ";",
        "(",
        ")",
        "=",
        "<",
        ">",
        "&",
        "-",
        "--",
        "'",
        "\"",
        "#",
        "/*",
        "*",
        "{%",
        "%}",
        "{{",
        "}}",
        "x",
        "a.b",
        "1",
        "ddl",
        "charset",
        "table a.t",
        "map a.t target b.t",
        "keycols(a)",
        "where(a<b)",
        "userid u",
        "password",
        "setenv",
        "include",
        "macro #m begin",
        "end;",
        "#m()",
    ];
    for seed in 0..10_000 {
        let rng = &mut Rng::with_seed(seed);
        let text: String = (0..rng.usize(..14))
            .flat_map(|_| [pick(rng, &TOKENS), pick(rng, &["", " "])])
            .collect();
        formatted(&text, 20);
    }
}
