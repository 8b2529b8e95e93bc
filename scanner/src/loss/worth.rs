//! What is free to go, and what is precious.

use super::Judge;
use crate::disk::{Entry, real_path};
use crate::path::{self, ancestors, within};
use crate::pattern;
use crate::text::is_among;

/// A prompt counts this many files, and then says that there are more.
pub const MOST_COUNTED: usize = 1000;

const TEMPORARY: &[&str] = &[
    "/tmp", "/var/tmp", "/dev", "/proc", "/sys", "/run/lock", "/run/user", "/var/cache", "/var/log",
    "/var/lib/apt/lists", "/private/tmp", "/private/var/tmp", "/private/var/folders",
];
/// Below the home.
const CACHES: &[&str] = &[
    ".npm",
    ".cargo/registry",
    ".cargo/git",
    ".rustup/toolchains",
    ".m2/repository",
    ".gradle/caches",
    ".gradle/wrapper",
    ".ivy2/cache",
    ".nuget/packages",
    ".bun/install/cache",
    ".yarn/cache",
    ".yarn/berry/cache",
    ".local/share/pnpm/store",
    ".conda/pkgs",
    "go/pkg",
    "Library/Caches",
    "Library/Logs",
];
/// Folders that only a tool names so.
const FOLDERS: &str = "node_modules bower_components jspm_packages site-packages dist-packages __pycache__ \
    __pypackages__ .venv .eggs .tox .nox .cache .pytest_cache .mypy_cache .ruff_cache .pytype .pyre .hypothesis \
    .ipynb_checkpoints htmlcov .nyc_output .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo \
    .turbo .vite .parcel-cache .sass-cache .pnpm-store .dart_tool .stack-work dist-newstyle .zig-cache zig-cache \
    zig-out CMakeFiles autom4te.cache DerivedData .terragrunt-cache storybook-static playwright-report";
const FOLDER_ENDINGS: &[&str] = &[".egg-info", ".dist-info", ".dSYM"];
/// Folders that are a tool's in a project, and may be anything elsewhere.
const PROJECT_FOLDERS: &str = "build _build .build dist out target coverage test-results _site venv cache tmp \
    temp .tmp log logs .gradle .terraform Pods";
/// Folders that are a tool's beside a file that matches.
const FOLDERS_BESIDE: &[(&str, &[&str])] = &[
    ("vendor", &["composer.json", "go.mod", "Gemfile", "Cargo.toml"]),
    ("deps", &["mix.exs"]),
    ("bin obj", &["*.csproj", "*.fsproj", "*.vbproj"]),
];
/// A file of one of these names makes its directory a project.
const MANIFESTS: &str = ".git package.json Cargo.toml pyproject.toml setup.py requirements.txt go.mod pom.xml \
    build.gradle build.gradle.kts CMakeLists.txt Makefile meson.build Gemfile composer.json mix.exs \
    Package.swift";
/// Tools put one of these into a folder of theirs.
pub(super) const MARKERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];
const FILES: &str = ".DS_Store Thumbs.db nohup.out .coverage coverage.xml lcov.info .eslintcache .stylelintcache";
const EXTENSIONS: &str = "log pyc pyo tmp swp swo pid tsbuildinfo gcda gcno";
/// What a compiler makes in a project.
const PROJECT_EXTENSIONS: &str = "o a so dylib class rlib lo la aux";
/// How a compiled program starts, on Linux and on macOS.
const PROGRAM_STARTS: &[&[u8]] = &[b"\x7fELF", b"\xcf\xfa\xed\xfe"];

const PRECIOUS_FILES: &[&str] = &[
    ".dev.vars*", ".envrc", "*.env", ".npmrc", ".netrc", ".pypirc", "id_rsa", "id_ecdsa", "id_ed25519", "credentials",
    "credentials.json", "service-account*.json", "secrets.json", "secrets.y*ml", "secrets.toml", "*.tfstate.*",
    "*.sqlite*-wal", "*.db-wal",
];
const PRECIOUS_EXTENSIONS: &str =
    "pem key p12 pfx jks keystore kdbx tfvars tfstate sqlite sqlite3 db db3 duckdb mdb accdb rdb aof realm";
/// How a database or a key starts, whatever it is called.
const PRECIOUS_STARTS: &[&[u8]] = &[
    b"SQLite format 3\0",
    b"-----BEGIN OPENSSH PRIVATE KEY",
    b"-----BEGIN RSA PRIVATE KEY",
    b"-----BEGIN EC PRIVATE KEY",
    b"-----BEGIN PRIVATE KEY",
];

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether deleting this may lose data, on a disk of which only the names are known.
pub fn may_hold_data(path: &str, is_sweep: bool) -> bool {
    let name = path::base_name(path);
    let unnumbered = name.trim_end_matches(".gz").trim_end_matches(|c: char| c.is_ascii_digit() || "*.".contains(c));
    let is_tools = |folder: &str| is_among(folder, FOLDERS) || is_among(folder, PROJECT_FOLDERS);
    let is_free = TEMPORARY.iter().any(|place| within(path, place).is_some())
        || CACHES.iter().any(|cache| path.contains(&format!("/{cache}")))
        || path.split('/').any(is_tools)
        || [name, unnumbered].iter().any(|own| is_among(extension(own), EXTENSIONS))
        || is_among(name, FILES);
    !is_free && (is_sweep || has_precious_name(name))
}

fn has_precious_name(name: &str) -> bool {
    let name = name.to_lowercase();
    is_among(extension(&name), PRECIOUS_EXTENSIONS) || PRECIOUS_FILES.iter().any(|glob| pattern::matches(glob, &name))
}

impl Judge<'_> {
    /// Whether a directory on the disk is free to go, by itself or as part of one that is.
    pub(super) fn is_disposable(&mut self, directory: &str) -> bool {
        if let Some(known) = self.disposable.get(directory) {
            return *known;
        }
        let is_disposable = self.is_temporary(directory)
            || self.places.is_disposable(directory)
            || (!self.holds_project_or_home(directory)
                && directory.len() > 1
                && self.disk.entry(&path::join(directory, ".git")).is_none()
                && (self.is_disposable(path::parent(directory)) || self.is_tools_folder(directory, None)));
        self.disposable.insert(directory.into(), is_disposable);
        is_disposable
    }

    fn holds_project_or_home(&self, directory: &str) -> bool {
        [Some(self.places.site.root.as_str()), self.places.home()]
            .into_iter()
            .flatten()
            .any(|own| within(own, directory).is_some())
    }

    /// The home and the project are never temporary, wherever they lie.
    fn is_temporary(&self, directory: &str) -> bool {
        let (home, environment) = (self.places.home(), &self.places.site.environment);
        let named = ["TMPDIR", "XDG_CACHE_HOME"].iter().filter_map(|name| environment.get(*name));
        let named: Vec<String> = named.filter(|own| own.len() > 1).map(|own| real_path(self.disk, own)).collect();
        let in_home = home.and_then(|home| within(directory, home));
        let depth_of = |place: &str| within(directory, place).map(|_| place.len());
        let own = [Some(self.places.site.root.as_str()), home].into_iter().flatten().filter_map(depth_of).max();
        let temporary = TEMPORARY.iter().copied().chain(named.iter().map(String::as_str)).filter_map(depth_of);
        let cache = CACHES.iter().find(|cache| in_home.is_some_and(|rest| within(rest, cache).is_some()));
        temporary.chain(cache.zip(home).map(|(cache, home)| home.len() + 1 + cache.len())).max() > own
    }

    /// Whether a directory is a tool's by its name, or by a marker. `is_marked` is given where it has been listed.
    pub(super) fn is_tools_folder(&mut self, directory: &str, is_marked: Option<bool>) -> bool {
        let (name, parent) = (path::base_name(directory), path::parent(directory));
        let has = |name: &str| self.disk.entry(&path::join(directory, name)).is_some();
        let is_beside = |(names, globs): &(&str, &[&str])| {
            is_among(name, names)
                && self
                    .disk
                    .list(parent, MOST_COUNTED)
                    .iter()
                    .any(|own| globs.iter().any(|glob| pattern::matches(glob, own)))
        };
        let is_named = is_among(name, FOLDERS)
            || FOLDER_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || ((is_among(name, PROJECT_FOLDERS) || name.starts_with("cmake-build-")) && self.is_in_a_project(parent))
            || FOLDERS_BESIDE.iter().any(is_beside);
        (is_named || is_marked.unwrap_or_else(|| MARKERS.into_iter().any(has)))
            && !has(".git")
            && !self.holds_project_or_home(directory)
            && !self.is_tracked(directory, "/")
    }

    fn is_in_a_project(&self, directory: &str) -> bool {
        let is_home = |directory: &str| self.holds_project_or_home(directory);
        let mut above = ancestors(directory).take_while(|own| !is_home(own));
        self.is_in_project(directory)
            || above
                .any(|own| MANIFESTS.split_whitespace().any(|name| self.disk.entry(&path::join(own, name)).is_some()))
    }

    pub(super) fn is_in_project(&self, path: &str) -> bool {
        within(path, &self.places.site.root).is_some()
    }

    /// Whether git tracks this file, or with the ending `/` anything in this directory.
    pub(super) fn is_tracked(&mut self, path: &str, ending: &str) -> bool {
        let Some(store) = self.store_around(path::parent(path)) else { return false };
        let (Ok(index), Some(relative)) = (store.repository.index(), within(path, &store.top)) else { return false };
        index.get(relative).is_some()
            || (!ending.is_empty() && index.starting_with(&[relative, ending].concat()).next().is_some())
    }

    /// Whether a file is free to go, though its directory is not.
    pub(super) fn is_disposable_file(&mut self, file: &str) -> bool {
        let name = path::base_name(file);
        // Old logs are numbered, and may be compressed.
        let unnumbered =
            name.trim_end_matches(".gz").trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('.');
        let is_named = is_among(name, FILES)
            || is_among(extension(name), EXTENSIONS)
            || extension(unnumbered) == "log"
            || (is_among(extension(name), PROJECT_EXTENSIONS) && self.is_in_a_project(path::parent(file)));
        let is_program = || {
            self.is_in_project(file)
                && self.disk.start(file, 4).is_some_and(|start| PROGRAM_STARTS.contains(&&start[..]))
        };
        self.places.is_disposable(file)
            || ((is_named || (!name.contains('.') && is_program())) && !self.is_tracked(file, ""))
    }

    pub(super) fn is_precious(&self, file: &str) -> bool {
        let starts_so = || {
            let is_file = matches!(self.disk.entry(file), Some(Entry::File { .. }));
            let content = is_file.then(|| self.disk.start(file, 32)).flatten().unwrap_or_default();
            PRECIOUS_STARTS.iter().any(|start| content.starts_with(start))
        };
        has_precious_name(path::base_name(file)) || self.places.secret(file).is_some() || starts_so()
    }
}
