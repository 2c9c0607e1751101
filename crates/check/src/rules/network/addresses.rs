//! What the server asks of IP addresses and ranges, beyond their syntax.

use std::net::IpAddr;

use manifix_yaml::Node;

use crate::Context;
use crate::formats::{self, Format, FormatResult, demand, parse_cidr, parse_ip};

/// A range of addresses: its address as written, and the length of its prefix.
pub(super) type Cidr = (IpAddr, u8);

impl<'a> Context<'a> {
    /// A string must be an IP address, and since 1.36 a strict one. Returns it, if it is.
    pub(crate) fn ip(&mut self, node: Node<'a>) -> Option<IpAddr> {
        let format = if self.since(36) { strict_ip } else { formats::ip };
        let is_valid = self.format(node, format);
        if is_valid { parse_ip(node.as_str()?) } else { None }
    }

    /// As [`Self::ip`], and other hosts must be able to send traffic to the address.
    pub(super) fn routable_ip(&mut self, node: Node<'a>) -> Option<IpAddr> {
        let address = self.ip(node)?;
        let is_routable = self.format(node, routable);
        is_routable.then_some(address)
    }

    /// The format of a range in the chosen version.
    pub(crate) fn cidr_format(&self) -> Format {
        if self.since(36) { strict_cidr } else { formats::cidr }
    }
}

/// An address that every program reads in the same way.
pub(crate) fn strict_ip(text: &str) -> FormatResult {
    formats::ip(text)?;
    // Leading zeros are all that `formats::ip` takes and the standard library does not.
    let address = text
        .parse::<IpAddr>()
        .map_err(|_| formats::Flaw::Unmet("must not have leading zeros"))?;
    demand(
        address == address.to_canonical(),
        "must not be an IPv4 address written as IPv6",
    )
}

/// A range that every program reads in the same way.
pub(crate) fn strict_cidr(text: &str) -> FormatResult {
    let Some((address, prefix_length)) = parse_cidr(text) else {
        return formats::cidr(text);
    };
    let (written_address, written_length) = text.split_once('/').unwrap_or_default();
    strict_ip(written_address)?;
    demand(
        written_length == prefix_length.to_string(),
        "must not have leading zeros",
    )?;
    let host_bits = left_aligned_bits(address).unbounded_shl(prefix_length.into());
    demand(host_bits == 0, "must have only zeros after the prefix")
}

/// An address or a range that is written as Go prints it.
pub(crate) fn canonical(text: &str) -> FormatResult {
    let written = text.split('/').next().unwrap_or(text);
    match parse_ip(written).map(|address| address.to_string()) {
        Some(printed) if printed != written => Err(formats::Flaw::NotCanonical { printed }),
        _ => Ok(()),
    }
}

fn routable(text: &str) -> FormatResult {
    let Some(address) = parse_ip(text) else { return Ok(()) };
    demand(!address.is_unspecified(), "names no host")?;
    demand(!address.is_loopback(), "is a loopback address")?;
    demand(!is_link_local(address), "is a link-local address")
}

/// Link-local unicast or multicast.
fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => {
            let is_local_multicast = address.octets()[..3] == [224, 0, 0];
            address.is_link_local() || is_local_multicast
        }
        IpAddr::V6(address) => {
            let is_local_multicast = address.segments()[0] & 0xff0f == 0xff02;
            address.is_unicast_link_local() || is_local_multicast
        }
    }
}

/// Whether `inner` is a smaller range within `outer`.
pub(super) fn is_within((inner, inner_length): Cidr, (outer, outer_length): Cidr) -> bool {
    let common_length = (left_aligned_bits(inner) ^ left_aligned_bits(outer)).leading_zeros();
    inner.is_ipv4() == outer.is_ipv4() && inner_length > outer_length && common_length >= outer_length.into()
}

/// The address in the highest bits, so that a prefix starts at the same bit in both families.
fn left_aligned_bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// The address's family, as `ipFamilies` and `addressType` name it.
pub(super) fn family(address: IpAddr) -> &'static str {
    if address.is_ipv4() { "IPv4" } else { "IPv6" }
}
