//! Claims and classes of dynamic resource allocation. Their CEL is not compiled.

mod device_config;
mod device_request;

use crate::cases::Fixture;

family![device_config, device_request];

const CLAIM: Fixture = Fixture(
    "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}, \
    spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}",
    "/spec/devices",
);
