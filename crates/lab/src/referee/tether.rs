//! Starting a process that cannot outlive this one, even if this one is killed outright.

use std::io;
use std::process::{Child, Command};

/// While this lives, so may the child. Dropping it kills the child and all that the child has started.
#[cfg(unix)]
pub struct Tether(Child);

/// A shell leads a process group of its own, which the child joins, and waits on a pipe that only we hold.
/// However we end, the pipe closes, and the shell kills its group. The group also keeps a Ctrl-C from
/// reaching the child, where it would look like a crash.
#[cfg(unix)]
pub fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
    use std::io::Read;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "trap '' HUP; echo; read -r line; kill -s KILL 0"]).process_group(0);
    let mut tether =
        Tether(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    // Under an emulator, `spawn` may return before the shell has made its group.
    tether.0.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?.read_exact(&mut [0])?;
    Ok((command.process_group(tether.0.id() as i32).spawn()?, tether))
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// While this lives, so may the child. Dropping it kills the child and all that the child has started.
#[cfg(windows)]
pub struct Tether {
    _job: win32job::Job,
}

/// The system kills a job's processes when its last handle closes.
#[cfg(windows)]
pub fn spawn(command: &mut Command) -> io::Result<(Child, Tether)> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    /// Keeps a Ctrl-C from reaching the child, where it would look like a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let job =
        win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
    job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| drop(child.kill()))?;
    Ok((child, Tether { _job: job }))
}
