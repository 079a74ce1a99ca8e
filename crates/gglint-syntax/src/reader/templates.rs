//! Follows Jinja's tags, to know each statement's branch and to read the statements that differ
//! between branches.

use super::pending_statement::{Form, PendingStatement};
use super::{Frame, Reader};
use crate::lexer::{BLANKS, Kind, Lexeme, Lexer, tag_len};
use crate::text::word_len;
use crate::token::Gap;
use crate::{Branch, BranchId, LayoutKind, MAX_NESTING};

/// A statement with tags inside it is read once for each arm of an `if`. These limits bound that
/// work.
const MAX_VARIANTS: usize = 16;
const MAX_COPIED_TOKENS: usize = 2_000;

#[derive(Default)]
pub(super) struct Template {
    /// The open `if` and `for` blocks, outermost first.
    blocks: Vec<Block>,
    /// The pending statement as each earlier arm of one `if` left it.
    variants: Vec<PendingStatement>,
    /// The first arm of that `if`.
    fork: BranchId,
    /// After that `if` has ended: its last arm, and the index of the first token that all arms
    /// share.
    shared: Option<(BranchId, usize)>,
}

struct Block {
    first_arm: BranchId,
    arm: BranchId,
    /// The statement that was pending at the block's start. Each arm continues from a copy.
    start: Option<(PendingStatement, Gap)>,
}

impl Template {
    pub fn branch(&self) -> BranchId {
        self.blocks.last().map_or(BranchId::ALWAYS, |block| block.arm)
    }

    /// The branch of a statement that began in `first` and ends here. Later branches have
    /// higher numbers.
    pub fn inner_of(&self, first: BranchId) -> BranchId {
        BranchId(first.0.max(self.branch().0))
    }

    pub fn has_variants(&self) -> bool {
        !self.variants.is_empty()
    }

    /// Completes and returns the variants of a statement that has ended.
    pub fn variants_of(&mut self, pending: &mut PendingStatement) -> Vec<PendingStatement> {
        let shared = self.shared.take();
        for variant in &mut self.variants {
            match shared {
                Some((last_arm, from)) => {
                    variant.tokens.extend(pending.tokens.iter().skip(from));
                    variant.terminator = pending.terminator;
                    variant.is_broken |= pending.is_broken;
                    variant.has_curly_quotes |= pending.has_curly_quotes;
                    pending.branch = last_arm;
                }
                None => variant.is_broken |= variant.form != Form::Line,
            }
        }
        std::mem::take(&mut self.variants)
    }
}

fn tag_name(tag: &str) -> &str {
    let Some(words) = tag.strip_prefix("{%") else { return "" };
    let words = words.trim_start_matches(['-', '+']).trim_start();
    &words[..word_len(words)]
}

impl Reader<'_> {
    pub(super) fn tag(&mut self, frame: &Frame, lexer: &mut Lexer, lexeme: Lexeme) {
        self.is_template = true;
        self.record_item(frame, LayoutKind::TemplateTag, lexeme.range());
        let text = lexer.slice(lexeme);
        match tag_name(text) {
            "if" | "for" if self.template.blocks.len() == MAX_NESTING => {
                let reason = format!("template blocks nest more than {MAX_NESTING} deep");
                self.halt(frame.span(lexeme.range()), reason);
            }
            "if" | "for" => self.open_block(),
            "elif" | "else" => self.next_arm(),
            "endif" | "endfor" => self.close_block(),
            "include" | "extends" => {
                self.accept(frame, lexer, Lexeme { kind: Kind::Placeholder, ..lexeme });
            }
            // These blocks only capture text, which appears elsewhere as a placeholder.
            "macro" => self.skip_block(frame, lexer, "endmacro"),
            "set" if !text.contains('=') => self.skip_block(frame, lexer, "endset"),
            _ => {}
        }
    }

    fn skip_block(&mut self, frame: &Frame, lexer: &mut Lexer, end_tag: &str) {
        let (text, start) = (lexer.text, lexer.at);
        lexer.find(|lexeme| tag_name(&text[lexeme.range()]) == end_tag);
        self.record_item(frame, LayoutKind::Skipped, start..lexer.at);
    }

    /// Follows the tags inside a comment, because Jinja does not know GoldenGate's comments.
    pub(super) fn tags_in_comment(&mut self, frame: &Frame, lexer: &mut Lexer, comment: Lexeme) {
        let text = lexer.slice(comment);
        let is_conditional = lexer.text[..comment.start].trim_end_matches(BLANKS).ends_with("%}");
        for at in memchr::memchr_iter(b'{', text.as_bytes()) {
            if let Some(len) = tag_len(&text[at..])
                && let name @ ("if" | "for" | "elif" | "else" | "endif" | "endfor") =
                    tag_name(&text[at..])
            {
                let (start, end) = (comment.start + at, comment.start + at + len);
                // `{% if a %}--{% endif %}` comments out the rest of the line only if `a` holds, so
                // the rest is still read.
                if is_conditional && name.starts_with('e') && text[2..at].trim().is_empty() {
                    lexer.at = start;
                    self.record_boundary(frame, start);
                    return self.charge_bytes(frame.span(comment.range()), text.len());
                }
                self.tag(frame, lexer, Lexeme { kind: Kind::Tag, start, end });
            }
        }
    }

    /// Whether the next token may belong to the pending statement.
    fn is_mid_statement(&self) -> bool {
        let pending = &self.pending;
        pending.is_open()
            && (pending.form != Form::Line
                || self.gap != Gap::Line
                || pending.depth > 0
                || pending.last_is(Kind::Comma))
    }

    fn new_arm(&mut self, first_arm: Option<BranchId>) -> BranchId {
        let arm = BranchId(self.parsed.branches.len() as u32 + 1);
        let (parent, first_arm) = (self.template.branch(), first_arm.unwrap_or(arm));
        self.parsed.branches.push(Branch { parent, first_arm });
        arm
    }

    fn open_block(&mut self) {
        let is_inside = self.is_mid_statement();
        self.pending.has_tags |= is_inside;
        let start = (is_inside && self.pending.tokens.len() <= MAX_COPIED_TOKENS)
            .then(|| (self.pending.clone(), self.gap));
        let arm = self.new_arm(None);
        self.template.blocks.push(Block { first_arm: arm, arm, start });
    }

    fn next_arm(&mut self) {
        let Some(mut block) = self.template.blocks.pop() else { return };
        let began_before = self.pending.is_open() && self.pending.branch.0 < block.first_arm.0;
        let is_continued = began_before && (self.pending.has_tags || self.is_mid_statement());
        if is_continued && block.start.is_none() {
            // The statement was too long to copy, so its arms are read as one text.
            self.pending.is_broken = true;
        } else {
            if is_continued || self.is_mid_statement() {
                self.save_variant(&block);
            } else {
                self.finish();
            }
            if let Some((pending, gap)) = &block.start {
                (self.pending, self.gap) = (pending.clone(), *gap);
                self.charge_bytes(pending.tokens[0].span, pending.tokens.len());
            }
        }
        block.arm = self.new_arm(Some(block.first_arm));
        self.template.blocks.push(block);
    }

    /// Saves the statement as this arm leaves it. Only one `if` in a statement makes variants. Of
    /// any other `if`, only the last arm is read.
    fn save_variant(&mut self, block: &Block) {
        let pending = std::mem::take(&mut self.pending);
        let template = &mut self.template;
        if template.variants.is_empty() {
            template.fork = block.first_arm;
        }
        if template.fork == block.first_arm && template.variants.len() < MAX_VARIANTS {
            template.variants.push(PendingStatement {
                branch: block.arm,
                has_tags: true,
                ..pending
            });
        }
    }

    fn close_block(&mut self) {
        let Some(block) = self.template.blocks.pop() else { return };
        self.pending.has_tags |= self.is_mid_statement();
        if self.template.fork == block.first_arm && !self.template.variants.is_empty() {
            self.template.shared = Some((block.arm, self.pending.tokens.len()));
        }
    }
}
