//! Builds text for the editor as Markdown and as plain text at the same time.

use std::fmt::Display;

/// Text that is added is escaped, so it cannot become a link, an image, HTML or emphasis.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Markup {
    pub markdown: String,
    pub plain: String,
}

impl Markup {
    fn push(&mut self, markdown: &str, plain: &str) -> &mut Self {
        self.markdown += markdown;
        self.plain += plain;
        self
    }

    pub fn paragraph(&mut self) -> &mut Self {
        if self.plain.is_empty() { self } else { self.push("\n\n", "\n\n") }
    }

    pub fn item(&mut self) -> &mut Self {
        self.push("\n- ", "\n- ")
    }

    /// Adds a paragraph of text.
    pub fn say(&mut self, text: impl Display) -> &mut Self {
        self.paragraph().text(text)
    }

    pub fn text(&mut self, text: impl Display) -> &mut Self {
        let text = one_line(text);
        self.push(&text.split(' ').map(escape_word).collect::<Vec<_>>().join(" "), &text)
    }

    pub fn strong(&mut self, text: impl Display) -> &mut Self {
        self.push("**", "").text(text).push("**", "")
    }

    pub fn code(&mut self, text: impl Display) -> &mut Self {
        let text = one_line(text);
        self.push(&code_span(&text), &text)
    }

    /// Adds lines of a parameter file as a code block.
    pub fn block(&mut self, text: &str) -> &mut Self {
        let fence = fence(text, 3);
        self.paragraph().push(&format!("{fence}goldengate\n{text}\n{fence}"), text)
    }

    /// Adds a link. The arguments are `'static` so that users' text cannot become a link.
    pub fn link(&mut self, title: &'static str, address: &'static str) -> &mut Self {
        self.push(&format!("[{title}](<{address}>)"), &format!("{title}: {address}"))
    }

    /// Adds another text below a horizontal line.
    pub fn section(&mut self, other: &Self) -> &mut Self {
        if !self.plain.is_empty() {
            self.push("\n\n---", "");
        }
        self.paragraph().push(&other.markdown, &other.plain)
    }
}

fn one_line(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

/// Puts a word in a code span if Markdown would interpret it. Backslash escapes would be visible in
/// Neovim, and would not stop a bare address from becoming a link.
fn escape_word(word: &str) -> String {
    let core = word.trim_start_matches('(').trim_end_matches(['.', ',', ';', ':', ')']);
    let is_plain = |c: char| !c.is_ascii_punctuation() || ".,;:'\"()?-=/%_".contains(c);
    let is_inside_word = |(at, _)| {
        core[..at].ends_with(char::is_alphanumeric)
            && core[at + 1..].starts_with(char::is_alphanumeric)
    };
    let is_address = core.contains("://") || core.to_ascii_lowercase().contains("www.");
    if core.chars().all(is_plain) && core.match_indices('_').all(is_inside_word) && !is_address {
        return word.to_owned();
    }
    let start = word.len() - word.trim_start_matches('(').len();
    [&word[..start], &code_span(core), &word[start + core.len()..]].concat()
}

fn code_span(text: &str) -> String {
    let (fence, padding) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A run of backticks that is longer than any run in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn markdown(text: &str) -> String {
        Markup::default().text(text).markdown.clone()
    }

    #[test]
    fn ordinary_names_are_left_alone() {
        let text = "SHOP_DR.REVIEW (line 4), \"Größe\".";
        assert_eq!(markdown(text), text);
    }

    #[test]
    fn anything_active_becomes_code() {
        assert_eq!(markdown("(HR.*), _a_ www.b.c"), "(`HR.*`), `_a_` `www.b.c`");
        assert_eq!(markdown("![a](http://b) <img\nsrc>"), "`![a](http://b`) `<img` `src>`");
        assert_eq!(markdown("a`b me@b.c"), "`` a`b `` `me@b.c`");
        assert!(Markup::default().block("```\n<b>").markdown.starts_with("````goldengate\n"));
    }
}
