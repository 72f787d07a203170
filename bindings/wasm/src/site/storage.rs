//! SQLite's files, which the embedder keeps. It also sees to it that only one tab has them at a time, so they need no locks.

use std::sync::OnceLock;

use sqlite_wasm_rs::WasmOsCallback;
use sqlite_wasm_rs::vfs::{
    AccessMode, LockLevel, OpenOptions, OpenRequest, OpenedFile, SQLiteIoMethods, SQLiteVfs, SyncOptions,
    VfsError, VfsErrorCode, VfsFile, VfsResult, VfsStore, register_vfs,
};
use tabiya_board::Refusal;
use tabiya_engine::host;

/// By their numbers. They always exist, and an empty one stands for none.
const NAMES: [&str; 2] = ["library", "library-journal"];

// Each returns a count of bytes, or less than zero if it fails.
#[link(wasm_import_module = "storage")]
unsafe extern "C" {
    #[link_name = "read"]
    fn read_at(file: usize, bytes: *mut u8, length: usize, offset: f64) -> f64;
    #[link_name = "write"]
    fn write_at(file: usize, bytes: *const u8, length: usize, offset: f64) -> f64;
    safe fn truncate(file: usize, length: f64) -> f64;
    safe fn flush(file: usize) -> f64;
    safe fn size(file: usize) -> f64;
}

pub fn install() -> Result<(), Refusal> {
    static OUTCOME: OnceLock<Result<(), String>> = OnceLock::new();
    let register = || {
        // SAFETY: there is one thread, and the registration is never taken back.
        unsafe { register_vfs::<Storage, Storage>("storage", (), true) }
            .map(drop)
            .map_err(|cause| cause.to_string())
    };
    OUTCOME.get_or_init(register).clone().map_err(Refusal)
}

struct Storage;
struct File(usize);

fn checked(count: f64, code: VfsErrorCode) -> VfsResult<u64> {
    if count < 0.0 {
        Err(VfsError::new(code, "the browser's storage refuses".into()))
    } else {
        Ok(count as u64)
    }
}

fn number(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| *known == name)
}

impl VfsFile for File {
    fn read(&mut self, bytes: &mut [u8], offset: u64) -> VfsResult<usize> {
        // SAFETY: the embedder writes no more than that many bytes.
        let count = unsafe { read_at(self.0, bytes.as_mut_ptr(), bytes.len(), offset as f64) };
        checked(count, VfsErrorCode::IoRead).map(|count| count as usize)
    }

    fn write(&mut self, bytes: &[u8], offset: u64) -> VfsResult<()> {
        // SAFETY: the embedder only reads that many bytes.
        let count = unsafe { write_at(self.0, bytes.as_ptr(), bytes.len(), offset as f64) };
        checked(if count == bytes.len() as f64 { count } else { -1.0 }, VfsErrorCode::Full).map(drop)
    }

    fn truncate(&mut self, length: u64) -> VfsResult<()> {
        checked(truncate(self.0, length as f64), VfsErrorCode::IoTruncate).map(drop)
    }

    fn sync(&mut self, _: SyncOptions) -> VfsResult<()> {
        checked(flush(self.0), VfsErrorCode::IoWrite).map(drop)
    }

    fn size(&self) -> VfsResult<u64> {
        checked(size(self.0), VfsErrorCode::IoRead)
    }

    fn lock(&mut self, _: LockLevel) -> VfsResult<()> {
        Ok(())
    }

    fn unlock(&mut self, _: LockLevel) -> VfsResult<()> {
        Ok(())
    }

    fn check_reserved_lock(&self) -> VfsResult<bool> {
        Ok(false)
    }
}

impl VfsStore for Storage {
    type File = File;
    type AppData = ();

    fn open_file((): &(), request: OpenRequest<'_>) -> VfsResult<OpenedFile<File>> {
        let file = request.filename.and_then(|name| number(name.path())).map(File);
        let file = file.ok_or(VfsError::new(VfsErrorCode::CantOpen, "there is no such file".into()))?;
        Ok(OpenedFile { file, access: request.options.access() })
    }

    fn close_file((): &(), _: Option<&str>, _: File, _: OpenOptions) -> VfsResult<()> {
        Ok(())
    }

    fn access((): &(), name: &str, _: AccessMode) -> VfsResult<bool> {
        number(name).map_or(Ok(false), |file| Ok(File(file).size()? > 0))
    }

    fn full_pathname((): &(), name: &str) -> VfsResult<String> {
        Ok(name.into())
    }

    fn delete_file((): &(), name: &str, _: bool) -> VfsResult<()> {
        number(name).map_or(Ok(()), |file| {
            checked(truncate(file, 0.0).min(flush(file)), VfsErrorCode::IoDelete).map(drop)
        })
    }
}

impl SQLiteIoMethods for Storage {
    type Store = Self;
}

impl SQLiteVfs<Self> for Storage {
    type Os = WasmOsCallback;

    fn os((): &()) -> &WasmOsCallback {
        &WasmOsCallback
    }
}

// What sqlite-wasm-rs asks of its host. Zero is success.

#[unsafe(no_mangle)]
extern "C" fn rust_sqlite_wasm_host_sleep(_seconds: u64, _nanoseconds: u32) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn rust_sqlite_wasm_host_random(bytes: *mut u8, length: usize) -> usize {
    // SAFETY: the caller has room for that many.
    (0..length).for_each(|place| unsafe { bytes.add(place).write(host::entropy() as u8) });
    length
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rust_sqlite_wasm_host_fill_entropy(bytes: *mut u8, length: usize) -> i32 {
    // SAFETY: the same.
    unsafe { rust_sqlite_wasm_host_random(bytes, length) };
    0
}

#[unsafe(no_mangle)]
extern "C" fn rust_sqlite_wasm_host_epoch_timestamp_in_ms(time: &mut i64) -> i32 {
    *time = host::unix_time().as_millis() as i64;
    0
}

/// The library never asks for the local time.
#[unsafe(no_mangle)]
extern "C" fn rust_sqlite_wasm_host_localtime(_seconds: i64, _time: *mut u8) -> i32 {
    1
}
