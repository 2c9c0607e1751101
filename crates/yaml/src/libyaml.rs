//! A safe wrapper around libyaml's event parser, of which kubectl's parser is a port.
#![allow(unsafe_code)]

use std::borrow::Cow;
use std::ffi::CStr;
use std::mem::MaybeUninit;

use manifix_diagnostic::Span;
use unsafe_libyaml as unsafe_sys;

use crate::Style;
use crate::event::{CollectionKind, Event, Scalar};

/// Why libyaml stopped, in its own words.
pub(crate) struct Failure {
    /// Such as "did not find expected key".
    pub(crate) problem: String,
    pub(crate) problem_offset: usize,
    /// What it was reading, such as "while parsing a flow mapping".
    pub(crate) context: String,
    /// Where the thing that it was reading starts.
    pub(crate) context_offset: usize,
}

pub(crate) struct Parser<'a> {
    /// On the heap, because libyaml keeps a pointer to its own state.
    raw: *mut unsafe_sys::yaml_parser_t,
    input: &'a str,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(input: &'a str) -> Self {
        let raw = Box::into_raw(Box::<unsafe_sys::yaml_parser_t>::new_uninit()).cast::<unsafe_sys::yaml_parser_t>();
        // SAFETY: `raw` is allocated for a parser, and `input` outlives it.
        unsafe {
            assert!(unsafe_sys::yaml_parser_initialize(raw).ok);
            unsafe_sys::yaml_parser_set_encoding(raw, unsafe_sys::YAML_UTF8_ENCODING);
            unsafe_sys::yaml_parser_set_input_string(raw, input.as_ptr(), input.len() as u64);
        }
        Self { raw, input }
    }

    /// The next event, and its span in the input.
    pub(crate) fn next_event(&mut self) -> Result<(Event<'a>, Span), Failure> {
        let mut raw = MaybeUninit::<unsafe_sys::yaml_event_t>::uninit();
        // SAFETY: the parser is initialised; the event is read only after success and freed once.
        unsafe {
            if unsafe_sys::yaml_parser_parse(self.raw, raw.as_mut_ptr()).fail {
                return Err(self.failure());
            }
            let event = raw.assume_init_ref();
            let start = self.offset(event.start_mark.index);
            let end = self.offset(event.end_mark.index);
            let span = Span::new(start, end.max(start));
            let converted = self.convert(event, span);
            unsafe_sys::yaml_event_delete(raw.as_mut_ptr());
            Ok((converted, span))
        }
    }

    /// One of libyaml's positions, as an offset at which the input can be sliced.
    fn offset(&self, index: u64) -> usize {
        self.input.floor_char_boundary(index as usize)
    }

    /// # Safety
    /// `event` must have come from libyaml and not have been freed.
    unsafe fn convert(&self, event: &unsafe_sys::yaml_event_t, span: Span) -> Event<'a> {
        let collection_style = |is_flow| if is_flow { Style::Flow } else { Style::Block };
        // SAFETY: `type_` says which member of the union is live.
        unsafe {
            match event.type_ {
                unsafe_sys::YAML_SCALAR_EVENT => {
                    let scalar = event.data.scalar;
                    let bytes = std::slice::from_raw_parts(scalar.value, scalar.length as usize);
                    let source = span.of(self.input);
                    let text = if source.as_bytes() == bytes {
                        Cow::Borrowed(source)
                    } else {
                        Cow::Owned(String::from_utf8_lossy(bytes).into_owned())
                    };
                    let style = match scalar.style {
                        unsafe_sys::YAML_PLAIN_SCALAR_STYLE => Style::Plain,
                        unsafe_sys::YAML_LITERAL_SCALAR_STYLE | unsafe_sys::YAML_FOLDED_SCALAR_STYLE => Style::Block,
                        _ => Style::Quoted,
                    };
                    Event::Scalar(Scalar {
                        text,
                        style,
                        anchor: copy_c_string(scalar.anchor),
                        tag: copy_c_string(scalar.tag),
                    })
                }
                unsafe_sys::YAML_ALIAS_EVENT => {
                    Event::Alias(copy_c_string(event.data.alias.anchor).unwrap_or_default())
                }
                unsafe_sys::YAML_MAPPING_START_EVENT => {
                    let start = event.data.mapping_start;
                    let style = collection_style(start.style == unsafe_sys::YAML_FLOW_MAPPING_STYLE);
                    Event::CollectionStart {
                        kind: CollectionKind::Map,
                        style,
                        anchor: copy_c_string(start.anchor),
                    }
                }
                unsafe_sys::YAML_SEQUENCE_START_EVENT => {
                    let start = event.data.sequence_start;
                    let style = collection_style(start.style == unsafe_sys::YAML_FLOW_SEQUENCE_STYLE);
                    Event::CollectionStart {
                        kind: CollectionKind::List,
                        style,
                        anchor: copy_c_string(start.anchor),
                    }
                }
                unsafe_sys::YAML_MAPPING_END_EVENT | unsafe_sys::YAML_SEQUENCE_END_EVENT => Event::CollectionEnd,
                unsafe_sys::YAML_DOCUMENT_END_EVENT | unsafe_sys::YAML_STREAM_END_EVENT | unsafe_sys::YAML_NO_EVENT => {
                    Event::DocumentEnd
                }
                _ => Event::Ignored,
            }
        }
    }

    fn failure(&self) -> Failure {
        // SAFETY: the parser is initialised, and its messages are static C strings or null.
        unsafe {
            let parser = &*self.raw;
            // An error in decoding characters has an offset but no mark.
            let problem_index = if parser.error == unsafe_sys::YAML_READER_ERROR {
                parser.problem_offset
            } else {
                parser.problem_mark.index
            };
            Failure {
                problem: copy_c_string(parser.problem.cast()).unwrap_or_default(),
                problem_offset: self.offset(problem_index),
                context: copy_c_string(parser.context.cast()).unwrap_or_default(),
                context_offset: self.offset(parser.context_mark.index),
            }
        }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `raw` was boxed and initialised in `new`, and is not used again.
        unsafe {
            unsafe_sys::yaml_parser_delete(self.raw);
            drop(Box::from_raw(self.raw.cast::<MaybeUninit<unsafe_sys::yaml_parser_t>>()));
        }
    }
}

/// # Safety
/// `pointer` must be null or point to a C string.
unsafe fn copy_c_string(pointer: *const u8) -> Option<String> {
    if pointer.is_null() {
        return None;
    }
    // SAFETY: the caller promises a C string.
    let string = unsafe { CStr::from_ptr(pointer.cast()) };
    Some(string.to_string_lossy().into_owned())
}
