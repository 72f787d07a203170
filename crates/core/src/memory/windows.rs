//! Large pages, which Windows grants only to an account with the right to lock pages in memory.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{NonNull, null, null_mut};
use std::sync::LazyLock;

use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME, SE_PRIVILEGE_ENABLED,
    TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc,
    VirtualFree,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// Zeroed memory, from a large page's boundary on.
pub struct LargePages(pub NonNull<u8>);

/// The bytes in a large page, or zero. To read this first is to ask for the right to use them.
static SIZE: LazyLock<usize> = LazyLock::new(|| {
    let (mut token, mut wanted) = (null_mut(), TOKEN_PRIVILEGES { PrivilegeCount: 1, ..Default::default() });
    wanted.Privileges[0].Attributes = SE_PRIVILEGE_ENABLED;
    // SAFETY: each pointer is to a live value of the right type, or is optional. The token is new, and has one owner.
    unsafe {
        if LookupPrivilegeValueW(null(), SE_LOCK_MEMORY_NAME, &raw mut wanted.Privileges[0].Luid) != 0
            && OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &raw mut token) != 0
        {
            let token = OwnedHandle::from_raw_handle(token);
            AdjustTokenPrivileges(token.as_raw_handle(), 0, &raw const wanted, 0, null_mut(), null_mut());
        }
        GetLargePageMinimum()
    }
});

impl LargePages {
    pub fn new(bytes: usize) -> Option<Self> {
        let (bytes, how) =
            (bytes.checked_next_multiple_of(*SIZE)?, MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES);
        // SAFETY: the system chooses the place, so no memory that is in use is touched.
        NonNull::new(unsafe { VirtualAlloc(null(), bytes, how, PAGE_READWRITE) }.cast()).map(Self)
    }
}

impl Drop for LargePages {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it, and nothing else frees it.
        unsafe { VirtualFree(self.0.as_ptr().cast(), 0, MEM_RELEASE) };
    }
}
