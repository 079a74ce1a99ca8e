//! Jinja's settings: Ansible's defaults, and the `#jinja2:` line that overrides them.

use minijinja::syntax::SyntaxConfig;

pub(crate) const START: &str = "#jinja2:";

const DELIMITERS: [(&str, &str); 6] = [
    ("block_start_string", "{%"),
    ("block_end_string", "%}"),
    ("variable_start_string", "{{"),
    ("variable_end_string", "}}"),
    ("comment_start_string", "{#"),
    ("comment_end_string", "#}"),
];

/// Gives the settings, and the length of the header with its line end.
pub(crate) fn read(text: &str) -> Result<(SyntaxConfig, usize), String> {
    let line = text.split_inclusive('\n').next().filter(|line| line.starts_with(START));
    let pairs = line.into_iter().flat_map(|line| line[START.len()..].split(','));
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true);
    let mut delimiters = DELIMITERS.map(|(_, default)| default.to_owned());
    for pair in pairs {
        let (key, value) = pair.split_once(':').ok_or("each setting needs the form `key:value`")?;
        let (key, value) = (key.trim(), value.trim());
        let flag = || match value {
            "True" | "1" => Ok(true),
            "False" | "0" => Ok(false),
            // Python takes any text in quotes for true, even "false".
            _ if value.starts_with(['"', '\'']) => Ok(value.len() > 2),
            _ => Err(format!("`{key}` must be True or False")),
        };
        let text = value.trim_matches(['"', '\'']).to_owned();
        match key {
            "trim_blocks" => _ = syntax.trim_blocks(flag()?),
            "lstrip_blocks" => _ = syntax.lstrip_blocks(flag()?),
            "keep_trailing_newline" => _ = syntax.keep_trailing_newline(flag()?),
            "line_statement_prefix" => _ = syntax.line_statement_prefix(text),
            "line_comment_prefix" => _ = syntax.line_comment_prefix(text),
            // The kind of line end means nothing to GoldenGate.
            "newline_sequence" => {}
            _ => match DELIMITERS.iter().position(|(name, _)| *name == key) {
                Some(at) => delimiters[at] = text,
                None => return Err("it has a setting that gglint does not know".to_owned()),
            },
        }
    }
    let [block, block_end, variable, variable_end, comment, comment_end] = delimiters;
    syntax.block_delimiters(block, block_end).variable_delimiters(variable, variable_end);
    let syntax = syntax.comment_delimiters(comment, comment_end).build();
    Ok((syntax.map_err(|error| error.kind().to_string())?, line.map_or(0, str::len)))
}
