package child

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// jobs maps each program's tag to the Job Object that holds it and all that it starts. Windows kills a
// job's members when the app's handle to it closes, however the app ends. Parent ids would not do:
// they are reused, and go on naming a process that has ended.
var jobs sync.Map

func startGuard(string) (end func(), err error) { return func() {}, nil }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}

// startOwned starts a program in a job of its own. It is suspended until it has joined, so that no child escapes.
func startOwned(cmd *exec.Cmd, tag string) error {
	if err := useInterpreter(cmd); err != nil {
		return err
	}
	job, err := newJob()
	if err != nil {
		return err
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		return errors.Join(err, windows.CloseHandle(job))
	}
	if err := joinAndResume(job, cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return errors.Join(err, windows.CloseHandle(job))
	}
	jobs.Store(tag, job)
	return nil
}

// useInterpreter has cmd.exe run a batch file, such as the claude.cmd that npm installs. Left to Windows,
// the command line would lose its first and last quotes.
func useInterpreter(cmd *exec.Cmd) error {
	if !isBatchFile(cmd.Path) {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.SysProcAttr.CmdLine, err = batchCommandLine(cmd.Path, cmd.Args[1:])
	cmd.Path = filepath.Join(system, "cmd.exe")
	return err
}

func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func joinAndResume(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(job, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// sweep ends the jobs whose tag starts with the given one.
func sweep(tag string) {
	for key := range jobs.Range {
		if !strings.HasPrefix(key.(string), tag) {
			continue
		}
		if job, found := jobs.LoadAndDelete(key); found {
			_ = windows.TerminateJobObject(job.(windows.Handle), 1) // Closing the handle would end it too.
			_ = windows.CloseHandle(job.(windows.Handle))
		}
	}
}

// terminate ends the program's whole job, since the program may be a batch file that runs the real one.
func terminate(_ *os.Process, tag string) { sweep(tag) }

func loginShell(string) string { return "" }
