//! Makes the catalogue from the source of the packages in `../sources`, and from the few kinds in `../facts`.

mod facts;
#[allow(unreachable_pub, reason = "the library exports these items")]
#[path = "../src/format.rs"]
mod format;
mod group;
mod interner;
mod model;
mod module;
mod pack;
mod packages;
mod resource;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, thread};

use facts::Facts;
use format::{INDEX_FILE, Index, group_file};
use model::{Group, Schemas};
use packages::Package;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// zlib's usual level. Higher ones take much longer, and save next to nothing.
const COMPRESSION_LEVEL: u8 = 6;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=sources/Cargo.lock");
    println!("cargo::rerun-if-changed=facts");
    if env::var_os("CARGO_FEATURE_BUNDLED").is_none() {
        return Ok(());
    }
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    let packages = packages::download()?;
    let release = packages.iter().map(|package| &package.release).max();
    let release = release.ok_or("the catalogue has no packages")?;
    let mut index = Index::new();
    for group in write_groups(&packages, &facts::read_all()?, release, &folder)? {
        index.push((group.name, group.kinds.into_iter().map(|kind| kind.name).collect()));
    }
    write_compressed(&folder.join(INDEX_FILE), &serde_json::to_string(&index)?)?;
    fs::write(folder.join("files.rs"), table_of_files(&index)?)?;
    Ok(())
}

/// Writes the file of each group, on as many threads as cargo allows.
fn write_groups(packages: &[Package], facts: &[Facts], release: &str, folder: &Path) -> Result<Vec<Group>> {
    let queue = Mutex::new(packages.iter());
    let next_package = || queue.lock().expect("no thread panics with the lock").next();
    let work = || -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        while let Some(package) = next_package() {
            let source = &package.source_folder;
            let (group, schemas) = group::read(source).map_err(|error| format!("{}: {error}", source.display()))?;
            groups.push(write_group(group, schemas, facts, release, folder)?);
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
        for Facts { group: name, .. } in facts {
            if groups.iter().all(|group| group.name != *name) {
                let group = Group {
                    name: name.clone(),
                    kinds: Vec::new(),
                };
                groups.push(write_group(group, Schemas::default(), facts, release, folder)?);
            }
        }
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(groups)
    })
}

fn write_group(mut group: Group, mut schemas: Schemas, facts: &[Facts], release: &str, folder: &Path) -> Result<Group> {
    if let Some(facts) = facts.iter().find(|facts| facts.group == group.name) {
        facts.add_to(&mut group, &mut schemas);
    }
    let text = pack::of_group(&group, &schemas, release)?;
    write_compressed(&folder.join(group_file(&group.name)), &text)?;
    Ok(group)
}

fn write_compressed(file: &Path, text: &str) -> Result<()> {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), COMPRESSION_LEVEL);
    Ok(fs::write(file, compressed)?)
}

/// A Rust expression for the name and the bytes of each file.
fn table_of_files(index: &Index) -> Result<String> {
    let mut names = vec![INDEX_FILE.to_owned()];
    names.extend(index.iter().map(|(group, _)| group_file(group)));
    let mut table = String::from("&[\n");
    for name in names {
        writeln!(table, "    ({name:?}, include_bytes!({name:?})),")?;
    }
    Ok(table + "]\n")
}
