//! Strings that know the origin of each of their bytes.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use crate::limits::{BYTES_PER_STEP, MAX_RUNS, MAX_TEXT_BYTES};
use crate::trail::StepId;
use crate::{Misprint, Origin, Role, Site};

/// A Go string. A clone shares its content. Texts compare by their bytes alone.
#[derive(Clone)]
pub struct Text(Arc<TextBuilder>);

/// Puts a [`Text`] together. Past the limit on its size it takes no more, and the evaluator then refuses it.
#[derive(Clone, Debug, Default)]
pub struct TextBuilder {
    // Most strings are keys and short constants, which then take one allocation and not three.
    bytes: SmallVec<[u8; 24]>,
    runs: SmallVec<[Run; 1]>,
}

/// A stretch of bytes with one origin. It starts where the one before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) end: u32,
    pub(crate) mark: Mark,
}

/// All that is known of the first byte of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) origin: Origin,
    /// The last step that printed it.
    pub(crate) step: StepId,
    pub(crate) misprint: Option<Misprint>,
}

impl Mark {
    fn of(origin: Origin) -> Self {
        Self {
            origin,
            step: StepId::NONE,
            misprint: None,
        }
    }

    fn advanced(mut self, distance: usize) -> Self {
        self.origin = self.origin.advanced(distance);
        self
    }
}

impl Text {
    pub fn new(bytes: impl AsRef<[u8]>, origin: Origin) -> Self {
        let mut builder = TextBuilder::default();
        builder.push(bytes, origin);
        builder.finish()
    }

    pub fn empty() -> &'static Self {
        static EMPTY: LazyLock<Text> = LazyLock::new(|| TextBuilder::default().finish());
        &EMPTY
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// With U+FFFD for what is not UTF-8.
    pub fn as_str(&self) -> Cow<'_, str> {
        match str::from_utf8(self.bytes()) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => String::from_utf8_lossy(self.bytes()),
        }
    }

    pub fn len(&self) -> usize {
        self.bytes().len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes().is_empty()
    }

    pub fn contains(&self, needle: &str) -> bool {
        memchr::memmem::find(self.bytes(), needle.as_bytes()).is_some()
    }

    #[must_use]
    pub fn slice(&self, range: Range<usize>) -> Self {
        if range.len() == self.len() {
            return self.clone();
        }
        let mut builder = TextBuilder::default();
        builder.push_slice(self, range);
        builder.finish()
    }

    /// The text with each `needle`, which must not be empty, taken out.
    #[must_use]
    pub fn without(&self, needle: &str) -> Self {
        let mut builder = TextBuilder::default();
        let mut copied = 0;
        for start in memchr::memmem::find_iter(self.bytes(), needle) {
            builder.push_slice(self, copied..start);
            copied = start + needle.len();
        }
        if copied == 0 {
            return self.clone();
        }
        builder.push_slice(self, copied..self.len());
        builder.finish()
    }

    /// The origin of the bytes in `range` as one unit, such as a number that they spell.
    pub fn origin_of(&self, range: Range<usize>) -> Origin {
        let index = self.run_index(range.start);
        let Some(run) = self.runs().get(index) else {
            return Origin::Unknown;
        };
        let origin = run.mark.origin.advanced(range.start - self.0.run_start(index));
        let end_in_run = range.end.min(run.end as usize);
        let origin = match origin {
            Origin::Copied { role, site, offset }
                if !role.is_data() && self.is_between_characters(&(range.start..end_in_run)) =>
            {
                let end = offset + (end_in_run - range.start) as u32;
                let site = Site {
                    start: offset,
                    end,
                    ..site
                };
                Origin::copy_of(role, site)
            }
            _ => origin,
        };
        if end_in_run == range.end {
            origin
        } else {
            origin.rewritten()
        }
    }

    /// Where the bytes in `range` are written: exactly if both ends are copies, or else the whole of what they are in.
    pub fn site_of(&self, range: Range<usize>) -> Site {
        let first = self.mark_at(range.start).origin;
        if !self.is_between_characters(&range) {
            return first.site();
        }
        let last = self.mark_at(range.end.saturating_sub(1).max(range.start)).origin;
        match (first, last) {
            (
                Origin::Copied { site, offset, .. },
                Origin::Copied {
                    site: last_site,
                    offset: last_offset,
                    ..
                },
            ) if site == last_site && offset <= last_offset => Site {
                file: site.file,
                start: offset,
                end: last_offset + u32::from(!range.is_empty()),
            },
            _ => first.site(),
        }
    }

    pub fn misprint(&self) -> Option<Misprint> {
        self.runs().iter().find_map(|run| run.mark.misprint)
    }

    /// What it costs to make or to copy it.
    pub fn steps(&self) -> usize {
        self.0.steps()
    }

    pub(crate) fn is_too_long(&self) -> bool {
        self.0.is_too_long()
    }

    /// Whether nothing else holds it, which is so when a function has just made it.
    pub(crate) fn is_new(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// Whether it has the same bytes as `other`, from the same places.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self == other && self.runs() == other.runs())
    }

    /// Tells it from every other text that exists at the same time.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn runs(&self) -> &[Run] {
        &self.0.runs
    }

    /// Whether neither end of `range` cuts a character, as a function that counts bytes may have done.
    fn is_between_characters(&self, range: &Range<usize>) -> bool {
        let bytes = &self.bytes()[range.clone()];
        let has_ascii_ends = bytes.first().is_none_or(u8::is_ascii) && bytes.last().is_none_or(u8::is_ascii);
        has_ascii_ends || str::from_utf8(bytes).is_ok()
    }

    fn run_index(&self, offset: usize) -> usize {
        self.runs().partition_point(|run| run.end as usize <= offset)
    }

    fn mark_at(&self, offset: usize) -> Mark {
        let index = self.run_index(offset);
        match self.runs().get(index) {
            Some(run) => run.mark.advanced(offset - self.0.run_start(index)),
            None => Mark::of(Origin::Unknown),
        }
    }
}

impl TextBuilder {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn is_too_long(&self) -> bool {
        self.bytes.len() > MAX_TEXT_BYTES || self.runs.len() > MAX_RUNS
    }

    pub fn push(&mut self, bytes: impl AsRef<[u8]>, origin: Origin) {
        self.push_run(bytes.as_ref(), Mark::of(origin));
    }

    /// Adds the spelling of a number, a boolean or a null. It is a copy only if the file spells it in the same way.
    pub fn push_scalar(&mut self, spelling: &str, origin: Origin) {
        let is_as_written = origin.site().len() == spelling.len();
        self.push(spelling, if is_as_written { origin } else { origin.rewritten() });
    }

    pub fn push_misprint(&mut self, bytes: impl AsRef<[u8]>, origin: Origin, misprint: Option<Misprint>) {
        let mut mark = Mark::of(origin.rewritten());
        mark.misprint = misprint;
        self.push_run(bytes.as_ref(), mark);
    }

    pub fn push_text(&mut self, text: &Text) {
        self.push_slice(text, 0..text.len());
    }

    pub fn push_slice(&mut self, text: &Text, range: Range<usize>) {
        if range.is_empty() || self.is_too_long() {
            return;
        }
        self.bytes.reserve(range.len());
        let mut index = text.run_index(range.start);
        let mut start = range.start;
        while start < range.end {
            let run = text.runs()[index];
            let end = range.end.min(run.end as usize);
            let mark = run.mark.advanced(start - text.0.run_start(index));
            self.push_run(&text.bytes()[start..end], mark);
            start = end;
            index += 1;
        }
    }

    /// Adds `bytes` as another spelling of the bytes in `range` of `text`, such as an escape.
    pub fn push_rewritten(&mut self, bytes: impl AsRef<[u8]>, text: &Text, range: Range<usize>) {
        let mut mark = text.mark_at(range.start);
        mark.origin = text.origin_of(range).rewritten();
        self.push_run(bytes.as_ref(), mark);
    }

    pub fn finish(self) -> Text {
        Text(Arc::new(self))
    }

    pub(crate) fn steps(&self) -> usize {
        self.bytes.len() / BYTES_PER_STEP + self.runs.len() / 2
    }

    /// Adds `text`, with the step that `next_step` gives for the last step of each run.
    pub(crate) fn push_printed(&mut self, text: &Text, mut next_step: impl FnMut(StepId) -> StepId) {
        let base = self.bytes.len() as u32;
        self.bytes.extend_from_slice(text.bytes());
        self.runs.extend(text.runs().iter().map(|run| Run {
            end: base + run.end,
            mark: Mark {
                step: next_step(run.mark.step),
                ..run.mark
            },
        }));
    }

    pub(crate) fn change_steps(&mut self, mut next_step: impl FnMut(StepId) -> StepId) {
        for run in &mut self.runs {
            run.mark.step = next_step(run.mark.step);
        }
    }

    /// Makes the template text in it a constant that is written at `constant`.
    pub(crate) fn mark_as_constant(&mut self, constant: Site) {
        for run in &mut self.runs {
            if let Origin::Copied { role, site, .. } | Origin::Rewritten { role, site } = &mut run.mark.origin
                && *role == Role::Literal
                && site.file == constant.file
            {
                *role = Role::Constant;
                *site = constant;
            }
        }
    }

    fn run_start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.runs[before].end as usize)
    }

    fn push_run(&mut self, bytes: &[u8], mark: Mark) {
        if bytes.is_empty() || self.is_too_long() {
            return;
        }
        let last_length = self.bytes.len() - self.run_start(self.runs.len().saturating_sub(1));
        self.bytes.extend_from_slice(bytes);
        let end = self.bytes.len() as u32;
        match self.runs.last_mut() {
            Some(last) if last.mark.advanced(last_length) == mark => last.end = end,
            _ => self.runs.push(Run { end, mark }),
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text, Origin::Unknown)
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes().hash(hasher);
    }
}

impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.as_str())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.as_str())
    }
}
