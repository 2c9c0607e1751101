//! Rules for ConfigMaps and Secrets. No message may show one of their values.

mod entries;
mod secret_type;

use crate::cases::Fixture;

family![entries, secret_type];

const SECRET: Fixture = Fixture("{apiVersion: v1, kind: Secret, metadata: {name: a}}", "");
