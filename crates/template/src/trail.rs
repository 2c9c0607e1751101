//! The history that bytes refer to by index: which steps printed them, and what they were computed from.

use std::ops::Range;

use manifix_diagnostic::FileSpan;
use rustc_hash::FxHashSet;

use crate::origin::FlowId;
use crate::{Data, Origin, Site, Text, Value};

/// The history of all that one evaluator has printed.
#[derive(Debug, Default)]
pub struct Trail {
    links: Vec<Link>,
    /// Where the inputs of each flow are in `inputs`.
    flows: Vec<Range<u32>>,
    inputs: Vec<Input>,
}

/// One step on a byte's way to the output, or one call on the way to an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: StepKind,
    /// `None` in an archive.
    pub span: Option<FileSpan>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// An action printed it. The span is the action's, braces included.
    Print,
    /// It came out of the template with this name, through a function such as `include`. The span is the command's.
    Include(Text),
    /// It came out of the template with this name, through a `template` or `block` action. The span is the action's.
    Template(Text),
    /// It came out of a string that a function such as `tpl` ran. The span is the command's.
    Tpl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StepId(u32);

impl StepId {
    pub(crate) const NONE: Self = Self(u32::MAX);
}

#[derive(Debug)]
struct Link {
    kind: StepKind,
    site: Site,
    previous: StepId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Data(Site),
    Flow(FlowId),
    StandIn,
}

/// All that flowed into something computed.
#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) data: Vec<FileSpan>,
    pub(crate) has_stand_in: bool,
}

impl Trail {
    /// A function that adds one step to the history of each run that it is asked about.
    pub(crate) fn stepper(&mut self, kind: StepKind, site: Site) -> impl FnMut(StepId) -> StepId {
        // Neighbouring runs mostly have the same history, and then share the new link.
        let first_link = self.links.len();
        move |previous| {
            const LINKS_SEARCHED: usize = 4;
            let recent = first_link.max(self.links.len().saturating_sub(LINKS_SEARCHED))..self.links.len();
            if let Some(index) = recent.rev().find(|&index| self.links[index].previous == previous) {
                return StepId(index as u32);
            }
            let kind = kind.clone();
            self.links.push(Link { kind, site, previous });
            StepId(self.links.len() as u32 - 1)
        }
    }

    /// From the first step to the last.
    pub(crate) fn steps(&self, last: StepId) -> Vec<Step> {
        let step = |link: &Link| Step {
            kind: link.kind.clone(),
            span: link.site.span(),
        };
        let mut steps: Vec<Step> = self.links_back_from(last).map(step).collect();
        steps.reverse();
        steps
    }

    pub(crate) fn first_step_in_a_file(&self, last: StepId) -> Option<FileSpan> {
        self.links_back_from(last).filter_map(|link| link.site.span()).last()
    }

    fn links_back_from(&self, last: StepId) -> impl Iterator<Item = &Link> {
        let link = |id: StepId| self.links.get(id.0 as usize);
        std::iter::successors(link(last), move |later| link(later.previous))
    }

    /// Records that something is computed from `values`. Of a list its items count, but nothing deeper.
    pub(crate) fn flow_from(&mut self, values: &[Value], is_stand_in: bool) -> FlowId {
        let start = self.inputs.len();
        if is_stand_in {
            self.inputs.push(Input::StandIn);
        }
        for value in values {
            self.add_scalar(value, start);
            if let Data::List(list) = &value.data {
                list.items().iter().for_each(|item| self.add_scalar(item, start));
            }
        }
        match self.inputs[start..] {
            [] => FlowId::NONE,
            [Input::Flow(only)] => {
                self.inputs.truncate(start);
                only
            }
            _ => {
                self.flows.push(start as u32..self.inputs.len() as u32);
                FlowId(self.flows.len() as u32 - 1)
            }
        }
    }

    /// How many inputs have been recorded, which is what their memory is paid by.
    pub(crate) fn input_count(&self) -> usize {
        self.inputs.len()
    }

    fn add_scalar(&mut self, value: &Value, start: usize) {
        match &value.data {
            Data::Str(text) | Data::Bytes(text) if !text.is_empty() => {
                text.runs().iter().for_each(|run| self.add(run.mark.origin, start));
            }
            Data::List(_) => {}
            _ => self.add(value.origin, start),
        }
    }

    fn add(&mut self, origin: Origin, start: usize) {
        let input = match origin {
            Origin::Computed { inputs, .. } if inputs != FlowId::NONE => Input::Flow(inputs),
            _ => match origin.data_site() {
                Some(site) => Input::Data(site),
                None => return,
            },
        };
        if self.inputs[start..].last() != Some(&input) {
            self.inputs.push(input);
        }
    }

    fn direct_inputs(&self, flow: FlowId) -> &[Input] {
        match self.flows.get(flow.0 as usize) {
            Some(range) => &self.inputs[range.start as usize..range.end as usize],
            None => &[],
        }
    }

    /// The key or scalar that `flow` was computed from, if there is just one.
    pub(crate) fn only_input(&self, flow: FlowId) -> Option<FileSpan> {
        match self.direct_inputs(flow) {
            [Input::Data(site)] => site.span(),
            _ => None,
        }
    }

    pub(crate) fn inputs(&self, flow: FlowId) -> Inputs {
        let mut found = Inputs::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![flow];
        while let Some(flow) = pending.pop() {
            for input in self.direct_inputs(flow) {
                match *input {
                    Input::Data(site) => found.data.extend(site.span()),
                    Input::Flow(earlier) if seen.insert(earlier) => pending.push(earlier),
                    Input::Flow(_) => {}
                    Input::StandIn => found.has_stand_in = true,
                }
            }
        }
        found.data.sort_unstable();
        found.data.dedup();
        found
    }
}
