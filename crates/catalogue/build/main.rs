//! Makes the catalogue from the source of the packages in `../sources`, so that none of it is committed here.

#[allow(unreachable_pub, reason = "the library exports these items")]
#[path = "../src/format.rs"]
mod format;
mod group;
mod interner;
mod module;
mod packages;
mod resource;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

use format::{Group, INDEX_FILE, Index, group_file};
use packages::Package;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// zlib's usual level. Higher ones take much longer, and save next to nothing.
const COMPRESSION_LEVEL: u8 = 6;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=sources/Cargo.lock");
    if env::var_os("CARGO_FEATURE_BUNDLED").is_none() {
        return Ok(());
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let packages = packages::download()?;
    let release = packages.iter().map(|package| &package.release).max();
    let index = Index {
        release: release.ok_or("the catalogue has no packages")?.clone(),
        groups: write_groups(&packages, &folder)?,
    };
    fs::write(folder.join(INDEX_FILE), serde_json::to_vec(&index)?)?;
    fs::write(folder.join("files.rs"), table_of_files(&index)?)?;
    Ok(())
}

/// Writes the file of each package's group, on as many threads as cargo allows.
fn write_groups(packages: &[Package], folder: &Path) -> Result<Vec<Group>> {
    let queue = Mutex::new(packages.iter());
    let next_package = || queue.lock().expect("no thread panics with the lock").next();
    let work = || -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        while let Some(package) = next_package() {
            groups.push(write_group(package, folder)?);
        }
        Ok(groups)
    };

    let thread_count: usize = env::var("NUM_JOBS")?.parse()?;
    thread::scope(|scope| {
        let workers: Vec<_> = (0..thread_count).map(|_| scope.spawn(work)).collect();
        let mut groups = Vec::new();
        for worker in workers {
            groups.extend(worker.join().map_err(|_| "a thread panicked")??);
        }
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(groups)
    })
}

fn write_group(package: &Package, folder: &Path) -> Result<Group> {
    let source = &package.source_folder;
    let (group, schemas) = group::read(source).map_err(|error| format!("{}: {error}", source.display()))?;
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&serde_json::to_vec(&schemas)?, COMPRESSION_LEVEL);
    fs::write(folder.join(group_file(&group.name)), compressed)?;
    Ok(group)
}

/// A Rust expression for the name and the bytes of each file.
fn table_of_files(index: &Index) -> Result<String> {
    let mut names = vec![INDEX_FILE.to_owned()];
    names.extend(index.groups.iter().map(|group| group_file(&group.name)));
    let mut table = String::from("&[\n");
    for name in names {
        writeln!(table, "    ({name:?}, include_bytes!({name:?})),")?;
    }
    Ok(table + "]\n")
}
