//! Large arrays that are read at random: huge pages for them, and prefetching. Both are only hints.

#![allow(unsafe_code)]

#[cfg(windows)]
mod windows;

use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use tabiya_nets::Embedded;

/// On Linux a huge page, and elsewhere an ordinary one.
const PAGE: usize = if cfg!(target_os = "linux") { 2 << 20 } else { 4096 };
/// The largest that Linux has on any CPU.
#[cfg(target_os = "linux")]
const ORDINARY_PAGE: usize = 64 << 10;

/// A zeroed slice that starts at a page's boundary, on huge pages where the system grants them.
pub struct Pages<T> {
    /// Asking the allocator for the alignment would have it write all the zeroes at once, so there is a page to spare.
    _bytes: Vec<u8>,
    /// Takes the place of those bytes.
    #[cfg(windows)]
    _large_pages: Option<windows::LargePages>,
    start: *mut T,
    len: usize,
}

// SAFETY: `start` points into the bytes, which it owns as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    /// Fails, rather than aborting, when the system has no room.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= PAGE) };
        let size = len.checked_mul(size_of::<T>());
        #[cfg(windows)]
        if let Some(pages) = size.and_then(windows::LargePages::new) {
            let start = pages.0.as_ptr().cast();
            return Ok(Self { _bytes: Vec::new(), _large_pages: Some(pages), start, len });
        }
        let size = size.and_then(|size| size.div_ceil(PAGE).checked_add(1)?.checked_mul(PAGE));
        let mut bytes: Vec<u8> =
            size.and_then(|size| bytemuck::try_zeroed_vec(size).ok()).ok_or(io::ErrorKind::OutOfMemory)?;
        let start = bytes.as_mut_ptr().wrapping_add(bytes.as_ptr().align_offset(PAGE));
        #[cfg(target_os = "linux")]
        // SAFETY: these are whole pages of `bytes`, and the advice changes nothing in them.
        unsafe {
            libc::madvise(start.cast(), bytes.len() - PAGE, libc::MADV_HUGEPAGE)
        };
        Ok(Self {
            _bytes: bytes,
            #[cfg(windows)]
            _large_pages: None,
            start: start.cast(),
            len,
        })
    }

    pub fn copy_of(items: &[T]) -> io::Result<Self>
    where
        T: Copy,
    {
        let mut pages = Self::zeroed(items.len())?;
        pages.copy_from_slice(items);
        Ok(pages)
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` left room for `len` items from a page's boundary on, and zeroes are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only view.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

/// Lends a built-in file's bytes, and then gives their pages back to the system, so that a copy does not count twice.
pub fn read_once<T>(file: &Embedded, reader: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    let bytes = file.bytes()?;
    let result = reader(&bytes);
    #[cfg(target_os = "linux")]
    if let Some(aligned) = bytes.get(bytes.as_ptr().align_offset(ORDINARY_PAGE)..) {
        let (start, length) = (aligned.as_ptr().cast_mut(), aligned.len() / ORDINARY_PAGE * ORDINARY_PAGE);
        // SAFETY: these are whole pages of the program's file, which the next read brings back unchanged.
        unsafe { libc::madvise(start.cast(), length, libc::MADV_DONTNEED) };
    }
    Ok(result)
}

/// A place below `length`, by the key's high bits: the high word of their product.
#[inline]
pub fn mul_hi(key: u64, length: usize) -> usize {
    // On a 32-bit target a product of 128 bits is a call.
    if usize::BITS == 32 {
        let [high, low] = [key >> 32, key & 0xffff_ffff].map(|half| half * length as u64);
        return ((high + (low >> 32)) >> 32) as usize;
    }
    ((u128::from(key) * length as u128) >> 64) as usize
}

/// Where there is no such instruction, what would find the address is left out too.
pub const CAN_PREFETCH: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// Starts loading `item` into the cache.
#[inline]
pub fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no state.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has `prfm`, and a prefetch changes no state.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same for a slice that starts on a cache line.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    const CACHE_LINE: usize = 64;
    items.iter().step_by(CACHE_LINE / size_of::<T>()).for_each(prefetch);
}
