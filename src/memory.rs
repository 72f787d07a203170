//! Large arrays that are read at random: huge pages for them, and prefetching.

#![allow(unsafe_code)]

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;

/// A zeroed slice in memory of its own, on huge pages where the system grants them.
pub struct Pages<T> {
    map: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Pages<T> {
    /// Fails, rather than aborting, when the system has no room.
    pub fn zeroed(len: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= PAGE) };
        let bytes = len.checked_mul(size_of::<T>()).and_then(|size| size.checked_next_multiple_of(HUGE_PAGE));
        let map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Only a hint: ordinary pages serve if it is refused.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, len, items: PhantomData })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` mapped room for `len` items at a page boundary, and zeroes are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only view.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

/// A file inside the program, which [`embed`] makes.
pub struct Embedded(&'static [u8]);

macro_rules! embed {
    ($path:expr) => {{
        #[allow(unsafe_code)]
        // SAFETY: these bytes are in the program's file.
        let embedded = unsafe { $crate::memory::Embedded::new(include_bytes!($path)) };
        embedded
    }};
}
pub(crate) use embed;

impl Embedded {
    /// # Safety
    ///
    /// The bytes must be a read-only part of the program's file.
    pub const unsafe fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    /// Lends the bytes, and then gives their pages back to the system, so that a copy does not count twice.
    pub fn read<T>(&self, reader: impl FnOnce(&[u8]) -> T) -> T {
        let result = reader(self.0);
        #[cfg(target_os = "linux")]
        if let Some(aligned) = self.0.get(self.0.as_ptr().align_offset(HUGE_PAGE)..) {
            let (start, length) = (aligned.as_ptr().cast_mut(), aligned.len() / HUGE_PAGE * HUGE_PAGE);
            // SAFETY: these are whole pages of a mapped file, which the next read brings back unchanged.
            unsafe { libc::madvise(start.cast(), length, libc::MADV_DONTNEED) };
        }
        result
    }
}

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
