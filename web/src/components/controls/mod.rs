//! Buttons, menus and tabs, which know nothing of manifests.

mod copy_button;
mod icon;
mod picker;
mod tab_list;

pub(crate) use copy_button::CopyButton;
pub(crate) use icon::{Icon, button, icon_button};
pub(crate) use picker::{OptionGroup, Picker};
pub(crate) use tab_list::{TabBadge, TabList};
