//! Windows' NUMA nodes. A thread is bound within one processor group, so a node that spans several counts as several.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ptr::null_mut;

use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
    GetNumaProcessorNodeEx, GetProcessAffinityMask, SetThreadGroupAffinity,
};

use super::NumaNode;

/// The most CPUs in a processor group.
const GROUP: usize = usize::BITS as usize;

/// There are none for a process that has been kept to some of the CPUs.
pub fn nodes() -> Vec<NumaNode> {
    let (mut nodes, mut allowed, mut all) = (BTreeMap::<_, Vec<_>>::new(), 0, 0);
    // SAFETY: these only answer, and each pointer is to a live value of the right type.
    unsafe {
        GetProcessAffinityMask(GetCurrentProcess(), &raw mut allowed, &raw mut all);
        for group in (0..GetActiveProcessorGroupCount()).filter(|_| allowed == all) {
            for number in 0..GetActiveProcessorCount(group) as u8 {
                let (cpu, mut node) = (PROCESSOR_NUMBER { Group: group, Number: number, Reserved: 0 }, 0);
                if GetNumaProcessorNodeEx(&raw const cpu, &raw mut node) != 0 {
                    nodes
                        .entry((node, group))
                        .or_default()
                        .push(usize::from(group) * GROUP + usize::from(number));
                }
            }
        }
    }
    nodes.into_values().map(NumaNode).collect()
}

pub fn bind(NumaNode(cpus): &NumaNode) {
    let mask = cpus.iter().map(|cpu| 1 << (cpu % GROUP)).sum();
    let affinity = GROUP_AFFINITY { Mask: mask, Group: (cpus[0] / GROUP) as u16, Reserved: [0; 3] };
    // SAFETY: the one pointer is to a live value. A thread that the system refuses to bind is only slower.
    unsafe { SetThreadGroupAffinity(GetCurrentThread(), &raw const affinity, null_mut()) };
}
