//! Rules for persistent volumes and their claims, classes and drivers.

mod claim;
mod csi_driver;
mod persistent_volume;
mod spec;
mod storage_class;

family![claim, csi_driver, persistent_volume, storage_class];
