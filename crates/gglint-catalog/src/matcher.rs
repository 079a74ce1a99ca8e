//! Checks arguments against the grammar of an entry.

use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr};
use smallvec::SmallVec;

use crate::argument::{Argument, Shape};
use crate::recovery::Recovery;
use crate::state::State;
use crate::tables::{self, Ids, Step, Token};
use crate::{Entry, Evidence, Expected, Fact};

/// With more faults than this, the text is probably not this parameter at all, so matching stops.
const MAX_FAULTS: usize = 8;

/// The result of matching: the keywords that were recognised, and the faults.
#[derive(Debug)]
pub struct Match<'a, A = Arg> {
    /// The keywords in the order written, including those inside parentheses.
    pub keywords: SmallVec<[Found<'a, A>; 8]>,
    /// The faults in the order written. One cause gives one fault.
    pub faults: Vec<Fault<'a>>,
}

#[derive(Debug)]
pub struct Found<'a, A = Arg> {
    /// `None` for a plain word such as `MINUTES`, and for an unlisted hidden option.
    pub option: Option<&'static Entry>,
    pub span: Span,
    /// Whether the keyword starts with `_`, as the options that Oracle does not publish do.
    pub is_hidden: bool,
    /// The arguments that follow the keyword in its list, starting with its own values.
    pub rest: &'a [A],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault<'a> {
    pub kind: FaultKind,
    /// The faulty argument or, if an argument is missing, the text that it should follow.
    pub span: Span,
    /// The text of the faulty argument, if it is a word or is quoted.
    pub text: Option<&'a str>,
    /// The parameter, option or function whose arguments are at fault.
    pub entry: &'static Entry,
    /// What the grammar accepts at that point. The keywords are the candidates for a suggestion.
    pub expected: Vec<Expected>,
    /// The weakest of the facts that the fault rests on.
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    UnknownOption,
    Missing,
    Surplus,
    WrongType,
    OutOfRange,
}

impl Fault<'_> {
    /// The keyword that an unknown option probably misspells.
    pub fn meant(&self) -> Option<&'static str> {
        let word = self.text.filter(|_| self.kind == FaultKind::UnknownOption)?;
        gglint_names::closest(word, self.expected.iter().filter_map(Expected::keyword))
    }

    /// The entry's own OGG code for this fault, if it has one.
    pub fn code(&self) -> Option<&'static str> {
        self.entry.code(match self.kind {
            FaultKind::UnknownOption if !self.entry.name().starts_with('@') => Fact::Options,
            FaultKind::OutOfRange => Fact::Range,
            _ => Fact::Arguments,
        })
    }
}

impl Entry {
    /// Checks the arguments of a parameter or an option whose name is at `name`.
    pub fn check<'a>(&'static self, name: Span, args: &'a [Arg]) -> Match<'a> {
        Match::new(self, self.start, name, args)
    }

    /// Whether a statement of this parameter only reports or tunes, and so cannot change what
    /// happens to the data. An argument that is unknown, hidden or at fault could do anything.
    pub fn is_harmless(&'static self, name: Span, args: &[Arg]) -> bool {
        if !self.is_harmless || args.iter().any(Arg::has_placeholder) {
            return false;
        }
        let matched = self.check(name, args);
        let is_harmless =
            |found: &Found| !found.is_hidden && found.option.is_none_or(|it| it.is_harmless);
        matched.faults.is_empty() && matched.keywords.iter().all(is_harmless)
    }

    /// Checks an option of TABLE or MAP. The parser checks its columns and expressions.
    pub fn check_clause<'a>(&'static self, clause: &'a Clause) -> Match<'a> {
        match &clause.kind {
            ClauseKind::Other(args) => self.check(clause.keyword.span, args),
            ClauseKind::Filter { options, .. } | ClauseKind::SqlExec { options, .. } => {
                Match::new(self, self.inside(), clause.keyword.span, options)
            }
            _ => Match { keywords: SmallVec::new(), faults: Vec::new() },
        }
    }

    /// Checks the number of a function's arguments, and its keywords.
    pub fn check_call<'a>(&'static self, name: Span, args: Option<&'a [Expr]>) -> Match<'a, Expr> {
        match args {
            Some(args) => Match::new(self, self.inside(), name, args),
            None => Match::new(self, self.start, name, &[]),
        }
    }

    /// The first steps inside the parentheses that the grammar opens with.
    fn inside(&self) -> Ids {
        self.start.steps().find_map(Step::inside).unwrap_or(self.start)
    }
}

impl<'a, A> Match<'a, A> {
    /// The keywords that are entries of the catalogue.
    pub fn options(&self) -> impl Iterator<Item = (&'static Entry, &Found<'a, A>)> + Clone {
        self.keywords.iter().filter_map(|found| Some((found.option?, found)))
    }
}

impl<'a, A: Argument> Match<'a, A> {
    fn new(entry: &'static Entry, start: Ids, name: Span, args: &'a [A]) -> Self {
        let mut matched = Self { keywords: SmallVec::new(), faults: Vec::new() };
        matched.list(entry, start, name, args);
        matched
    }

    /// Matches one list of arguments. It recurses only as deep as the grammar nests parentheses.
    fn list(&mut self, entry: &'static Entry, start: Ids, before: Span, args: &'a [A]) {
        let mut recovery = Recovery::InSync;
        let mut list = ListState { state: State::new(start), entry, option: None };
        // A hidden option takes whatever follows it, up to the next keyword.
        let mut after_hidden = false;
        // After a placeholder, a misspelt keyword can pass as a value until its own value fails.
        let (mut after_placeholder, mut suspect) = (false, None);
        for (index, arg) in args.iter().enumerate() {
            if self.faults.len() >= MAX_FAULTS {
                return;
            }
            let shape = arg.shape();
            if recovery == Recovery::Skipping && !list.state.knows_option(&shape) {
                self.faults.extend(list.misspelt_option(arg));
                continue;
            }
            let is_hidden = matches!(shape, Shape::Word(word) if word.starts_with('_'));
            let found =
                |option| Found { option, span: arg.span(), is_hidden, rest: &args[index + 1..] };
            match shape {
                // A placeholder at the end can stand for whatever is still missing.
                Shape::Placeholder if index + 1 == args.len() => return,
                Shape::Placeholder => {
                    list.state.skip_any();
                    after_placeholder = true;
                    continue;
                }
                Shape::Group(inner) if self.group(&mut list, arg.span(), inner) => continue,
                _ => {}
            }
            match list.state.read(&shape).map(|step| &step.token) {
                Some(Token::Keyword { option, .. }) if !matches!(shape, Shape::Computed) => {
                    let option = option.map(tables::entry);
                    list.option = option.or(list.option);
                    self.keywords.push(found(option));
                    (after_hidden, after_placeholder, suspect) = (false, false, None);
                    recovery = Recovery::InSync;
                }
                Some(_) if after_placeholder => suspect = suspect.or(Some(arg)),
                Some(_) => {}
                None if is_hidden => {
                    self.keywords.push(found(None));
                    after_hidden = true;
                }
                None if after_hidden => {}
                None => {
                    let fault = list.fault_for(suspect.take().unwrap_or(arg));
                    let is_new = recovery.is_new_fault(&fault, &list.state);
                    recovery = Recovery::after(&fault, arg, &mut list.state);
                    self.faults.extend(is_new.then_some(fault));
                    after_placeholder = false;
                    // A wrong word at the end may have been meant for all that is missing.
                    if index + 1 == args.len() {
                        return;
                    }
                }
            }
        }
        let is_in_step = matches!(recovery, Recovery::InSync | Recovery::GuessedKeyword);
        if !after_hidden && is_in_step && !list.state.may_end() {
            let fault = list.fault(FaultKind::Missing, args.last().map_or(before, A::span), None);
            self.faults.push(fault);
        }
    }

    /// Matches a list in parentheses. Returns false if the grammar allows none here.
    fn group(&mut self, list: &mut ListState, span: Span, args: &'a [A]) -> bool {
        let (entry, known) = (list.subject(), self.faults.len());
        let (mut kept, mut first_faults) = (None, None);
        let taken = list.state.take(|step| {
            let Some(start) = step.inside() else { return false };
            self.list(entry, start, span, args);
            // If the grammar allows several lists here, the first list's keywords and faults are
            // kept.
            let length = *kept.get_or_insert(self.keywords.len());
            self.keywords.truncate(length);
            let fits = self.faults.len() == known;
            first_faults.get_or_insert(self.faults.split_off(known));
            fits
        });
        if taken.is_some() {
            return true;
        }
        self.faults.extend(first_faults.into_iter().flatten());
        list.state.take(|step| step.inside().is_some()).is_some()
    }
}

/// The matcher's position in one list of arguments.
struct ListState {
    state: State,
    entry: &'static Entry,
    /// The last option read.
    option: Option<&'static Entry>,
}

impl ListState {
    /// The entry that the next argument would belong to.
    fn subject(&self) -> &'static Entry {
        let goes_on =
            |option: &&Entry| self.choices().any(|step| tables::entry(step.owner) == *option);
        self.option.filter(goes_on).unwrap_or(self.entry)
    }

    fn choices(&self) -> impl Iterator<Item = &'static Step> {
        self.state.steps().filter(|step| !matches!(step.token, Token::End))
    }

    #[cold]
    fn fault_for<'a, A: Argument>(&self, arg: &'a A) -> Fault<'a> {
        let shape = arg.shape();
        let offers = |test: &dyn Fn(&Token) -> bool| self.choices().any(|step| test(&step.token));
        let is_name = matches!(shape, Shape::Word(word) if word.starts_with(char::is_alphabetic));
        let kind = if offers(
            &|token| matches!(token, Token::Value { kind, range: Some(_), .. } if kind.fits(&shape)),
        ) {
            FaultKind::OutOfRange
        } else if is_name && offers(&|token| matches!(token, Token::Keyword { .. })) {
            FaultKind::UnknownOption
        } else if self.state.may_end() && !offers(&|token| matches!(token, Token::Value { .. })) {
            FaultKind::Surplus
        } else {
            FaultKind::WrongType
        };
        let text = match shape {
            Shape::Word(text) | Shape::Quoted(text) => Some(text),
            _ => None,
        };
        let mut fault = self.fault(kind, arg.span(), text);
        // The manuals ask for one parameter on a line, but none says that a second one is refused.
        let is_parameter =
            text.is_some_and(|text| crate::parameter(&text.to_ascii_uppercase()).is_some());
        if is_parameter && self.entry.parent().is_none() && self.state.may_end() {
            fault.evidence = fault.evidence.min(Evidence::Field);
        }
        fault
    }

    /// A fault for an argument that recovery is skipping, if it is clearly a misspelt option and
    /// not a value.
    #[cold]
    fn misspelt_option<'a, A: Argument>(&self, arg: &'a A) -> Option<Fault<'a>> {
        const SHORTEST: usize = 7;
        let Shape::Word(word) = arg.shape() else { return None };
        let is_meant = |step: &Step| match step.token {
            Token::Keyword { text, option: Some(_), .. } => {
                gglint_names::is_one_slip_from(word, text.get())
            }
            _ => false,
        };
        (word.len() >= SHORTEST && self.choices().any(is_meant))
            .then(|| self.fault(FaultKind::UnknownOption, arg.span(), Some(word)))
    }

    #[cold]
    fn fault<'a>(&self, kind: FaultKind, span: Span, text: Option<&'a str>) -> Fault<'a> {
        let is_extra = matches!(kind, FaultKind::UnknownOption | FaultKind::Surplus);
        let entry = if is_extra && self.state.may_end() { self.entry } else { self.subject() };
        let evidence = self
            .choices()
            .map(|step| {
                tables::entry(step.owner).evidence(match (kind, &step.token) {
                    (FaultKind::UnknownOption, Token::Keyword { .. }) => Fact::Options,
                    (FaultKind::OutOfRange, Token::Value { .. }) => Fact::Range,
                    _ => Fact::Arguments,
                })
            })
            // The last option may take more than its grammar says.
            .chain(self.option.map(|option| option.evidence(Fact::Arguments)))
            .fold(entry.evidence(Fact::Arguments), Evidence::min);
        let expected = Expected::of(self.state.steps());
        Fault { kind, span, text, entry, expected, evidence }
    }
}
