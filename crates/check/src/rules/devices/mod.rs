//! Rules for the claims and classes of dynamic resource allocation. An extension compiles their CEL expressions.

mod device_config;
mod device_request;

use crate::cases::Fixture;

family![device_config, device_request];

/// The server refuses a claim with more requests.
const MAX_REQUESTS: usize = 32;
/// The server refuses a request with more alternatives in `firstAvailable`.
const MAX_SUBREQUESTS: usize = 8;

const CLAIM: Fixture = Fixture(
    "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}, \
    spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}",
    "/spec/devices",
);
