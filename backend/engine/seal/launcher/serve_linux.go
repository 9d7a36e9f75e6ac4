package launcher

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The launcher runs from init so that it works in every binary that links this package.
func init() {
	if len(os.Args) == 1 && os.Args[0] == programName && os.Getpid() == 1 {
		serve()
		os.Exit(0)
	}
}

// serve answers the app until its socket closes, which also happens when the app is killed.
func serve() {
	const controlDescriptor = 3
	syscall.CloseOnExec(controlDescriptor)
	socket := os.NewFile(controlDescriptor, "control")
	// These go to the whole process group, and the program decides how it ends.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	requests := gob.NewDecoder(socket)
	replies := gob.NewEncoder(socket)
	// This part is the same for every view, so a launcher that is started ahead has done it.
	isolationFailure := isolate()
	var mounted view
	for {
		var asked request
		if requests.Decode(&asked) != nil {
			return
		}
		var answer reply
		var started int
		var err error
		switch {
		case isolationFailure != nil:
			err = isolationFailure
		case asked.Mount != nil:
			answer.LayerFailures = mounted.mount(*asked.Mount)
		case asked.Run != nil:
			started, err = start(*asked.Run)
		case asked.Refresh:
			err = mounted.refresh()
		}
		if err != nil {
			answer.Failure = err.Error()
		}
		if replies.Encode(answer) != nil {
			return
		}
		if started != 0 {
			go exitWith(started)
		}
	}
}

// start runs the program without the power to undo the mounts.
func start(program Program) (pid int, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Capabilities belong to a thread. This one stays locked, and so is never used again.
		runtime.LockOSThread()
		err = withholdCapabilities()
		if err != nil {
			err = fmt.Errorf("drop capabilities: %w", err)
			return
		}
		// Some kernels are built without this file. The program then has a low id.
		_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(strconv.Itoa(program.PID-1)), 0)
		pid, err = syscall.ForkExec(program.Path, program.Args, &syscall.ProcAttr{Dir: program.Folder, Env: program.Env, Files: []uintptr{0, 1, 2}})
	}()
	<-done
	return pid, err
}

// withholdCapabilities leaves a user's next program with no capabilities, and root's without the one for mounts.
func withholdCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	// Emptying the inheritable set empties the ambient one too.
	sets[0].Inheritable = 0
	sets[1].Inheritable = 0
	return errors.Join(unix.Capset(&header, &sets[0]), unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_SYS_ADMIN, 0, 0, 0))
}

// exitWith reaps orphans, as the first process must, and ends with the program's status.
func exitWith(program int) {
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, 0, nil) // While the program lives, only an interruption fails.
		switch {
		case pid != program:
		case status.Signaled():
			os.Exit(Signalled + int(status.Signal()))
		default:
			os.Exit(status.ExitStatus())
		}
	}
}
