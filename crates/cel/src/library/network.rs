//! IP addresses and ranges of them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Invocation, Outcome};
use crate::Value::{self, Bool, Int, Ip};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr {
    address: IpAddr,
    prefix_length: u8,
}

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let result = match (invocation.function, invocation.arguments) {
        ("ip", [Value::String(text)]) => parse_ip(text).map(Ip),
        ("isIP", [Value::String(text)]) => Some(Bool(parse_ip(text).is_some())),
        ("ip.isCanonical", [Value::String(text)]) => parse_ip(text).map(|address| Bool(address.to_string() == **text)),
        ("family", [Ip(address)]) => Some(Int(if address.is_ipv4() { 4 } else { 6 })),
        ("isUnspecified", [Ip(address)]) => Some(Bool(address.is_unspecified())),
        ("isLoopback", [Ip(address)]) => Some(Bool(address.is_loopback())),
        ("isLinkLocalUnicast", &[Ip(address)]) => Some(Bool(is_link_local_unicast(address))),
        ("isLinkLocalMulticast", &[Ip(address)]) => Some(Bool(is_link_local_multicast(address))),
        ("isGlobalUnicast", &[Ip(address)]) => Some(Bool(is_global_unicast(address))),

        ("cidr", [Value::String(text)]) => Cidr::parse(text).map(Value::Cidr),
        ("isCIDR", [Value::String(text)]) => Some(Bool(Cidr::parse(text).is_some())),
        ("ip", [Value::Cidr(cidr)]) => Some(Ip(cidr.address)),
        ("prefixLength", [Value::Cidr(cidr)]) => Some(Int(cidr.prefix_length.into())),
        ("masked", [Value::Cidr(cidr)]) => Some(Value::Cidr(cidr.masked())),
        ("containsIP", [Value::Cidr(cidr), Ip(address)]) => Some(Bool(cidr.contains(*address))),
        ("containsIP", [Value::Cidr(cidr), Value::String(text)]) => {
            parse_ip(text).map(|address| Bool(cidr.contains(address)))
        }
        ("containsCIDR", [Value::Cidr(cidr), Value::Cidr(other)]) => Some(Bool(cidr.covers(*other))),
        ("containsCIDR", [Value::Cidr(cidr), Value::String(text)]) => {
            Cidr::parse(text).map(|other| Bool(cidr.covers(other)))
        }
        _ => return None,
    };
    Some(invocation.or_bad_argument(result))
}

/// The server refuses an IPv4 address that is mapped into IPv6.
fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse()
        .ok()
        .filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_global_unicast(address: IpAddr) -> bool {
    let is_special = address.is_unspecified() || address.is_loopback() || address == Ipv4Addr::BROADCAST;
    !is_special && !address.is_multicast() && !is_link_local_unicast(address)
}

impl Cidr {
    fn parse(text: &str) -> Option<Self> {
        let (address, digits) = text.rsplit_once('/')?;
        let address = parse_ip(address)?;
        let prefix_length: u8 = digits.parse().ok()?;
        let max_length = if address.is_ipv4() { 32 } else { 128 };
        let is_written_plainly = prefix_length.to_string() == digits;
        (is_written_plainly && prefix_length <= max_length).then_some(Self { address, prefix_length })
    }

    fn masked(self) -> Self {
        let host_bits = u128::MAX.checked_shr(self.prefix_length.into()).unwrap_or(0);
        let address = match self.address {
            IpAddr::V4(address) => Ipv4Addr::from_bits(address.to_bits() & !(host_bits >> 96) as u32).into(),
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & !host_bits).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }

    fn covers(self, other: Self) -> bool {
        self.prefix_length <= other.prefix_length && self.contains(other.address)
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.address, self.prefix_length)
    }
}
