//! Shortens the descriptions in a CRD.

/// Returns the whole first paragraph if no sentence ends in it.
pub fn first_sentence(description: &str) -> &str {
    let paragraph = description.split("\n\n").next().unwrap_or_default();
    for (offset, mark) in paragraph.match_indices(['.', '。', '!', '?']) {
        let (sentence, rest) = paragraph.split_at(offset + mark.len());
        let is_abbreviation = sentence.ends_with("e.g.") || sentence.ends_with("i.e.");
        if mark == "。" || (rest.starts_with(char::is_whitespace) && !is_abbreviation) {
            return sentence;
        }
    }
    paragraph
}
