//! The reasons for which the gate refuses a fix, and how each is put to the user.

use manifix_check::Content;

use crate::tokens::TokenKind;

/// Why a fix is not sure. `caution`, below, says what each variant means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    NotAKnownKind,
    MayBePatch,
    Template,
    Encrypted,
    Conflict,
    Placeholder,
    ChangesWords,
    ChangesBlockText,
    ChangesKey,
    ChangesAliases,
    ChangesDefault,
    MovesFieldOfOtherRelease,
    MayBeNewerField,
    LeavesFault,
    HidesField,
    ChangesOwner,
    MakesItem,
    LosesValue,
    AwaitsSyntax,
    TooManyAtOnce,
}

impl Objection {
    /// What speaks against any edit to such a document or file.
    pub fn to_editing(content: Content) -> Option<Self> {
        match content {
            Content::Manifest => None,
            Content::Nothing | Content::OtherTool | Content::WebPage => Some(Self::NotAKnownKind),
            Content::Patch => Some(Self::MayBePatch),
            Content::Template => Some(Self::Template),
            Content::Encrypted => Some(Self::Encrypted),
            Content::Conflict => Some(Self::Conflict),
        }
    }

    /// What speaks against a fix that adds, drops or changes such a token.
    pub(crate) fn to_changing(kind: TokenKind) -> Self {
        match kind {
            TokenKind::Key => Self::ChangesKey,
            TokenKind::BlockScalar => Self::ChangesBlockText,
            TokenKind::AliasedLine => Self::ChangesAliases,
            TokenKind::Placeholder => Self::Placeholder,
            TokenKind::Value
            | TokenKind::Continuation
            | TokenKind::Property
            | TokenKind::Comment
            | TokenKind::Ambiguous => Self::ChangesWords,
        }
    }

    /// The sentence that is shown beside the fix.
    pub(crate) fn caution(self) -> &'static str {
        match self {
            Self::NotAKnownKind => "The document does not name a kind whose schema is known.",
            Self::MayBePatch => "The object is not whole, so it may be a patch.",
            Self::Template => "The file is a template.",
            Self::Encrypted => "The file is encrypted.",
            Self::Conflict => "The file has a merge conflict.",
            Self::Placeholder => "It reshapes a placeholder, which may stand for anything.",
            Self::ChangesWords => "It adds, drops or changes text that you wrote.",
            Self::ChangesBlockText => "It changes what a block of text holds.",
            Self::ChangesKey => "It adds or drops a key, or changes one by more than a typo.",
            Self::ChangesAliases => "It edits an anchor, so its aliases change too.",
            Self::ChangesDefault => "The object behaves differently in the new version.",
            Self::MovesFieldOfOtherRelease => "Another Kubernetes version has this field just where it stands.",
            Self::MayBeNewerField => "A newer release of the CRD may have this field just where it stands.",
            Self::LeavesFault => "The text is still at fault afterwards.",
            Self::HidesField => "The new parent takes any key, so nothing shows that this one belongs there.",
            Self::ChangesOwner => "The field may have been meant for where it stands.",
            Self::MakesItem => "It makes a list item of something that may not be one.",
            Self::LosesValue => "A key comes to stand twice, and one of its values is lost.",
            Self::AwaitsSyntax => "It can be verified only once the text parses.",
            Self::TooManyAtOnce => "There are too many fixes here to verify them all.",
        }
    }
}
