//! What the server asks of IP addresses beyond their syntax. It grew stricter in 1.36.

use std::net::IpAddr;

use manifix_yaml::Node;

use crate::Context;
use crate::formats::{self, Format, Verdict, demand, parse_cidr, parse_ip};

impl<'a> Context<'a> {
    /// A string must be an IP address. Returns it, if it is.
    pub(super) fn ip(&mut self, node: Node<'a>) -> Option<IpAddr> {
        let format = if self.since(36) { strict_ip } else { formats::ip };
        self.format(node, format).then(|| parse_ip(node.as_str()?))?
    }

    /// An address that traffic can be sent to from elsewhere.
    pub(super) fn routable_ip(&mut self, node: Node<'a>) -> Option<IpAddr> {
        self.ip(node).filter(|_| self.format(node, routable))
    }

    pub(super) fn cidr_format(&self) -> Format {
        if self.since(36) { strict_cidr } else { formats::cidr }
    }
}

pub(super) fn strict_ip(text: &str) -> Verdict {
    formats::ip(text)?;
    let address = text.parse::<IpAddr>().map_err(|_| "must not have leading zeros")?;
    demand(
        address == address.to_canonical(),
        "must not be an IPv4 address written as IPv6",
    )
}

pub(super) fn strict_cidr(text: &str) -> Verdict {
    let (Some((address, length)), Some((before, after))) = (parse_cidr(text), text.split_once('/')) else {
        return formats::cidr(text);
    };
    strict_ip(before)?;
    demand(after == length.to_string(), "must not have leading zeros")?;
    demand(
        bits(address).unbounded_shl(length.into()) == 0,
        "must have only zeros after the prefix",
    )
}

/// The one way in which Go prints the address, or the range.
pub(super) fn canonical(text: &str) -> Verdict {
    let written = text.split('/').next().unwrap_or(text);
    match parse_ip(written).map(|address| address.to_string()) {
        Some(usual) if usual != written => Err(format!("must be written with `{usual}`")),
        _ => Ok(()),
    }
}

fn routable(text: &str) -> Verdict {
    let Some(address) = parse_ip(text) else { return Ok(()) };
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local() || address.octets()[..3] == [224, 0, 0],
        IpAddr::V6(address) => address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02,
    };
    demand(!address.is_unspecified(), "names no host")?;
    demand(!address.is_loopback(), "is a loopback address")?;
    demand(!is_link_local, "is a link-local address")
}

/// Whether `inner` is a smaller range within `outer`.
pub(super) fn is_within((inner, inner_length): (IpAddr, u8), (outer, length): (IpAddr, u8)) -> bool {
    let shared = (bits(inner) ^ bits(outer)).leading_zeros();
    inner.is_ipv4() == outer.is_ipv4() && inner_length > length && shared >= length.into()
}

/// From the most significant bit on, whatever the family.
fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// As `ipFamilies` and `addressType` name it.
pub(super) fn family(address: IpAddr) -> &'static str {
    if address.is_ipv4() { "IPv4" } else { "IPv6" }
}
