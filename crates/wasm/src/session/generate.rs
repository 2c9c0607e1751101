//! Questions about Go files and samples.

use manifix_protocol::{Answer, Task};

use super::Question;

impl Question<'_> {
    pub(super) fn generate(self, _: Task) -> Answer {
        Answer::Nothing
    }
}
