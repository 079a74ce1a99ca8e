use std::path::Path;
use std::sync::Arc;

use gglint_source::SourceFile;
use gglint_template::{Content, Refusal, Rendered, Variables, VariablesFile, render};

fn file(name: &str, text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(Path::new(name), text))
}

fn try_render(template: &str, variables: &[&str]) -> Result<Rendered, Refusal> {
    let files =
        variables.iter().map(|text| VariablesFile::read(&file("v.yml", text)).map(Arc::new));
    let host = file("t.j2", template);
    let find = &mut |name: &str| (name == "t.j2").then(|| host.clone());
    render(&host, &files.collect::<Result<Variables, _>>()?, find)
}

fn text(template: &str, variables: &str) -> String {
    try_render(template, &[variables]).unwrap().text()
}

fn refusal(template: &str, variables: &str) -> String {
    let Refusal { path, line, message } = try_render(template, &[variables]).unwrap_err();
    format!("{}:{}: {message}", path.display(), line.unwrap_or_default())
}

/// ansible-core wrote the files in `written`. `.ci/templates` checks that it still would.
#[test]
fn gives_the_text_that_ansible_wrote() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ansible");
    let read = |name: &str| Some(file(name, &std::fs::read_to_string(folder.join(name)).ok()?));
    let files = ["defaults.yml", "prod.yml", "extra.json"].into_iter();
    let variables: Variables =
        files.map(|name| Arc::new(VariablesFile::read(&read(name).unwrap()).unwrap())).collect();
    let written: Vec<_> = folder.join("written").read_dir().unwrap().map(Result::unwrap).collect();
    assert!(written.len() > 10);
    for entry in written {
        let name = entry.file_name().into_string().unwrap().replace(".txt", ".j2");
        let host = read(&name).unwrap();
        let rendered = render(&host, &variables, &mut |name| read(name)).unwrap();
        assert_eq!(rendered.text(), std::fs::read_to_string(entry.path()).unwrap(), "{name}");
        for piece in rendered.pieces.into_iter().filter(|piece| piece.content == Content::Copy) {
            let (file, range) = piece.in_included.unwrap_or((host.clone(), piece.in_host));
            assert_eq!(file.text[range], piece.text, "{name}");
        }
    }
}

const VARIABLES: &str = "
yes_: yes
no_: no
locked: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  3132
looked_up: \"{{ lookup('pipe', 'date') }}\"
round: \"{{ round }}\"
named: \"oe_{{ site }}\"
tables: [{name: a, key: '{{ site }}'}, {name: b}]
";

#[test]
fn what_is_not_known_stays_a_placeholder_that_names_its_cause() {
    for (template, expected) in [
        ("{{ site | upper }}", "{{ site }}"),
        ("{{ named }}", "oe_{{ site }}"),
        ("{{ named | length }}", "{{ site }}"),
        ("{{ locked | default('x') }}", "{{ locked }}"),
        ("{{ looked_up }} {{ round }}", "{{ lookup }} {{ round }}"),
        ("{{ ansible_facts.fqdn | default('x') }}", "{{ ansible_facts }}"),
        ("{{ yes_ | password_hash }}", "{{ password_hash }}"),
        ("{{ ('a' if site else 'b') | default('c') }}", "{{ site }}"),
        ("{{ tables | length }} {{ tables[0].name }}", "2 a"),
        ("{{ 'key' in tables[0] }} {{ 'x' in ['y', site] }}", "True {{ site }}"),
        ("{{ tables[1].key }}", "{{ tables.1.key }}"),
        ("{% include 'lost.j2' %}", "{{ include }}"),
        (
            "{% macro m(x) %}a{{ x }}{% endmacro %}{{ m(site) }} {{ m(site) == 'a' }}",
            "a{{ site }} {{ site }}",
        ),
    ] {
        assert_eq!(text(template, VARIABLES), expected, "{template}");
    }
}

#[test]
fn a_branch_or_loop_on_an_unknown_is_never_silently_off() {
    for (template, expected) in [
        ("{% if site == 'dr' %}a{% else %}b{% endif %}", "{% if site %}a{% else %}b{% endif %}"),
        ("{% if locked is defined %}a{% endif %}", "{% if locked %}a{% endif %}"),
        ("{% if not (locked | bool) %}a{% endif %}", "{% if locked %}a{% endif %}"),
        ("{% if site and no_ %}a{% endif %}{% if site or yes_ %}b{% endif %}", "b"),
        ("{% if no_ %}a{% elif site %}b{% endif %}", "{% if site %}b{% endif %}"),
        (
            "{% set x = 1 %}{% if site %}{% set x = 2 %}{% endif %}{{ x }}",
            "{% if site %}{% endif %}{{ site }}",
        ),
        ("{% set x = [] %}{{ x.append(1) if site }}{{ x | length }}", "{{ site }}{{ site }}"),
        (
            "{% for k, v in site.items() %}{{ v }}{{ loop.last }}{% else %}e{% endfor %}",
            "{% for _ in site %}{{ site }}{{ site }}{% endfor %}{% if site %}e{% endif %}",
        ),
        (
            "{% for t in tables if t.name == 'b' or locked %}{{ t.name }}{% endfor %}",
            "{% for _ in locked %}a{% endfor %}b",
        ),
    ] {
        assert_eq!(text(template, VARIABLES), expected, "{template}");
    }
}

#[test]
fn a_file_that_is_encrypted_may_set_anything() {
    let files = ["a: 1", "$ANSIBLE_VAULT;1.1;AES256\n3132"];
    assert_eq!(try_render("{{ a }} {{ b | d(2) }}", &files).unwrap().text(), "1 {{ b }}");
}

#[test]
fn a_secret_is_followed_through_variables_filters_and_macros() {
    let variables = "db: {user: gg, password: tiger}\nlogin: '{{ db.user }}/{{ db.password }}'\n\
                     pin_pw: 4711";
    for (template, secret) in [
        ("{{ login }}", "tiger"),
        ("{{ db.password | upper | replace('T', 'L') }}", "LIGER"),
        ("{% set x = db.password[:3] %}{% macro m(a) %}<{{ a }}>{% endmacro %}{{ m(x) }}", "tig"),
        ("{{ db.values() | join('/') }}", "gg/tiger"),
        (
            "{% for x in [db] | selectattr('user') %}{{ x.user }}{{ x.password }}{% endfor %}",
            "tiger",
        ),
        ("{{ pin_pw }}", "4711"),
    ] {
        let pieces = try_render(template, &[variables]).unwrap().pieces.into_iter();
        let secrets = pieces.filter(|it| it.content == Content::Secret).map(|it| it.text);
        assert_eq!(secrets.collect::<Vec<_>>(), [secret], "{template}");
    }
}

#[test]
fn a_long_chain_of_values_is_freed_without_recursion() {
    let template = "{% set n = namespace(x=1) %}{% for _ in range(30000) %}\
                    {% set n.x = (n.x,) %}{% endfor %}done";
    assert_eq!(text(template, ""), "done");
}

#[test]
fn what_cannot_be_rendered_is_refused_with_its_line() {
    let laughs = (1..30).fold(format!("a0: &a0 [{}]\n", "x".repeat(9999)), |text, at| {
        format!("{text}a{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1)
    });
    for (template, variables, expected) in [
        ("a\n{% if %}", "", "t.j2:2: is not valid Jinja"),
        ("a\n\n{% import 'lost.j2' as m %}", "", "t.j2:3: cannot be rendered: the template that"),
        ("{% include 't.j2' %}", "", "includes itself too deeply"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "", "includes itself too deeply"),
        ("{{ 'ab' * 40000000 }}", "", "larger than the limit"),
        ("{% for _ in range(9999) %}{{ 'a'.ljust(200000000) }}{% endfor %}", "", "million steps"),
        ("{{ a29 }}", &laughs, "million steps"),
        ("{% set a = [] %}{% set _ = a.append(a) %}{{ a }}", "", "nests more than"),
        (&format!("{{{{ a{} }}}}", "|d".repeat(99)), "", "nest more than"),
        (&format!("{{{{ a{} }}}}", ".a".repeat(99_999)), "", "nest more than"),
        (&format!("{{% if a %}}{}", "{% elif a %}".repeat(9999)), "", "nest more than"),
        ("{{ a.append(1) }}", "a: []", "gglint follows `append` only"),
        ("#jinja2: trim_blocks: no\n", "", "t.j2:1: has a `#jinja2:` line"),
        ("", "a: 1\nb: [", "is not valid YAML"),
        ("", "a: 1\nb: {{ c }}", "v.yml:2: has a value that starts with `{` and needs quotes"),
        ("", "- a", "must hold variables"),
        ("", &format!("a: {}", "[".repeat(99) + &"]".repeat(99)), "nests more than"),
    ] {
        let message = refusal(template, variables);
        assert!(message.contains(expected), "{template}: {message}");
    }
}
