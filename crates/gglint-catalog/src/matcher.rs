//! Checks arguments against the grammar of an entry.

use gglint_source::Span;
use gglint_syntax::{Arg, Clause, ClauseKind, Expr};
use smallvec::SmallVec;

use crate::argument::{Argument, Shape};
use crate::recovery::Footing;
use crate::state::State;
use crate::tables::{self, Ids, Step, Token};
use crate::{Entry, Evidence, Expected, Fact};

/// Past this many, a statement is more likely some other text than a list of slips.
const MAX_FAULTS: usize = 8;

/// What was recognised, and what was not.
#[derive(Debug)]
pub struct Match<'a, A = Arg> {
    /// In the order written, those inside parentheses included.
    pub keywords: SmallVec<[Found<'a, A>; 8]>,
    /// In the order written. One cause gives one fault.
    pub faults: Vec<Fault<'a>>,
}

#[derive(Debug)]
pub struct Found<'a, A = Arg> {
    /// None for a plain word such as `MINUTES`, and for an unlisted hidden option.
    pub option: Option<&'static Entry>,
    pub span: Span,
    /// Whether it starts with `_`, as the options that Oracle does not publish do.
    pub is_hidden: bool,
    /// All that follows it in its list, its own values first.
    pub rest: &'a [A],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault<'a> {
    pub kind: FaultKind,
    /// The argument at fault or, for a missing one, what it should follow.
    pub span: Span,
    /// That argument, if it is a word or quoted text.
    pub text: Option<&'a str>,
    /// The parameter, option or function whose arguments are at fault.
    pub entry: &'static Entry,
    /// What would be accepted there. Its keywords are the candidates for a suggestion.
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

    /// Checks an option of TABLE or MAP. Its columns and expressions are the parser's business.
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

    /// It recurses only as deep as the grammar nests parentheses.
    fn list(&mut self, entry: &'static Entry, start: Ids, before: Span, args: &'a [A]) {
        let mut footing = Footing::Sure;
        let mut place = Place { state: State::new(start), entry, option: None };
        // A hidden option takes whatever follows it, up to the next keyword.
        let mut after_hidden = false;
        // After a placeholder, a misspelt keyword can pass as a value until its own value fails.
        let (mut after_placeholder, mut suspect) = (false, None);
        for (index, arg) in args.iter().enumerate() {
            if self.faults.len() >= MAX_FAULTS {
                return;
            }
            let shape = arg.shape();
            if footing == Footing::Lost && !place.state.knows_option(&shape) {
                self.faults.extend(place.misspelt_option(arg));
                continue;
            }
            let is_hidden = matches!(shape, Shape::Word(word) if word.starts_with('_'));
            let found =
                |option| Found { option, span: arg.span(), is_hidden, rest: &args[index + 1..] };
            match shape {
                // It can stand for whatever is still missing.
                Shape::Placeholder if index + 1 == args.len() => return,
                Shape::Placeholder => {
                    place.state.skip_any();
                    after_placeholder = true;
                    continue;
                }
                Shape::Group(inner) if self.group(&mut place, arg.span(), inner) => continue,
                _ => {}
            }
            match place.state.read(&shape).map(|step| &step.token) {
                Some(Token::Keyword { option, .. }) if !matches!(shape, Shape::Computed) => {
                    let option = option.map(tables::entry);
                    place.option = option.or(place.option);
                    self.keywords.push(found(option));
                    (after_hidden, after_placeholder, suspect) = (false, false, None);
                    footing = Footing::Sure;
                }
                Some(_) if after_placeholder => suspect = suspect.or(Some(arg)),
                Some(_) => {}
                None if is_hidden => {
                    self.keywords.push(found(None));
                    after_hidden = true;
                }
                None if after_hidden => {}
                None => {
                    let fault = place.refuse(suspect.take().unwrap_or(arg));
                    let is_new = footing.shows(&fault, &place.state);
                    footing = Footing::after(&fault, arg, &mut place.state);
                    self.faults.extend(is_new.then_some(fault));
                    after_placeholder = false;
                    // A wrong word at the end may have been meant for all that is missing.
                    if index + 1 == args.len() {
                        return;
                    }
                }
            }
        }
        let is_in_step = matches!(footing, Footing::Sure | Footing::GuessedKeyword);
        if !after_hidden && is_in_step && !place.state.may_end() {
            let fault = place.fault(FaultKind::Missing, args.last().map_or(before, A::span), None);
            self.faults.push(fault);
        }
    }

    /// Whether the grammar has parentheses here, and if so reads them.
    fn group(&mut self, place: &mut Place, span: Span, args: &'a [A]) -> bool {
        let (entry, known) = (place.subject(), self.faults.len());
        let (mut kept, mut first_faults) = (None, None);
        let taken = place.state.take(|step| {
            let Some(start) = step.inside() else { return false };
            self.list(entry, start, span, args);
            // Where several lists could stand, the keywords and faults are those of the first.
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
        place.state.take(|step| step.inside().is_some()).is_some()
    }
}

/// How far a list has been read.
struct Place {
    state: State,
    entry: &'static Entry,
    /// The last option read.
    option: Option<&'static Entry>,
}

impl Place {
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
    fn refuse<'a, A: Argument>(&self, arg: &'a A) -> Fault<'a> {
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

    /// The fault of an argument that is being skipped, if it is plainly a slip and no value.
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
