//! Just enough of PEM and DER to tell a certificate, a request or a key from other text. Verifies no signature.

use crate::scalars::decode_base64;

/// The fields of the first block in `text` whose label ends in `label`, as `RSA PRIVATE KEY` does in `PRIVATE KEY`.
///
/// `None` if there is no such block, or if it does not hold one whole DER sequence.
pub(crate) fn fields(text: &str, label: &str) -> Option<Vec<u8>> {
    let mut lines = text.lines();
    lines.find(|line| is_start_of(line, label))?;
    let mut base64 = String::new();
    for line in lines {
        if line.starts_with("-----END ") {
            let der = decode_base64(&base64)?;
            let content = take_element(&mut der.as_slice())?;
            return (der[0] == SEQUENCE).then(|| content.to_vec());
        }
        base64.extend(line.split_ascii_whitespace());
    }
    None
}

const SEQUENCE: u8 = 0x30;

fn is_start_of(line: &str, label: &str) -> bool {
    let written = line
        .trim_end()
        .strip_prefix("-----BEGIN ")
        .and_then(|rest| rest.strip_suffix("-----"));
    written.is_some_and(|written| written.ends_with(label))
}

/// Removes the first element from `der`, and returns its content.
fn take_element<'a>(der: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (&[_tag, first], mut rest) = der.split_first_chunk()?;
    let mut length = usize::from(first);
    // From 128 on, the byte counts the bytes of the length.
    if let Some(length_bytes) = length.checked_sub(128) {
        length = 0;
        for &byte in rest.split_off(..length_bytes)? {
            length = length.checked_mul(256)? + usize::from(byte);
        }
    }
    let content = rest.split_off(..length)?;
    *der = rest;
    Some(content)
}

/// The public key in the [`fields`] of a certificate.
pub(crate) fn public_key(mut certificate: &[u8]) -> Option<&[u8]> {
    const VERSION_TAG: u8 = 0xa0;
    let mut signed = take_element(&mut certificate)?;
    // The key follows an optional version, the serial number, the algorithm, the issuer, the validity and the subject.
    let fields_before_key = if signed.first() == Some(&VERSION_TAG) { 6 } else { 5 };
    for _ in 0..fields_before_key {
        take_element(&mut signed)?;
    }
    let mut key_info = take_element(&mut signed)?;
    let _algorithm = take_element(&mut key_info)?;
    take_element(&mut key_info)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(base64: &str) -> String {
        format!("A comment\r\n-----BEGIN EC KEY-----\r\n{base64}\r\n-----END EC KEY-----\r\n")
    }

    #[test]
    fn only_a_whole_sequence_under_the_label_has_fields() {
        assert_eq!(fields(&block("MAMCAQc="), "KEY"), Some(vec![2, 1, 7]));
        assert_eq!(fields(&block("MAMCAQc="), "CERTIFICATE"), None);
        // Nothing, a sequence that is cut short, an integer, and a length of nine bytes.
        for damaged in ["", "MAMCAQ==", "AgEH", "MIn///////////8="] {
            assert_eq!(fields(&block(damaged), "KEY"), None, "{damaged}");
        }
    }
}
