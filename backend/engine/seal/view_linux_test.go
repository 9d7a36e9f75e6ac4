package seal

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/child"
	"github.com/asides-app/asides/backend/git"
	"github.com/asides-app/asides/tests/sandbox"
)

// machine is a user with a project, and a shell that runs in a view of it.
type machine struct {
	t                      *testing.T
	home, project, scratch string
	host                   *child.Host
	view                   *View
	shell                  *child.Process
	output                 *bufio.Reader
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, what, got, wanted string) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s:\n%s\nwant:\n%s", what, got, wanted)
	}
}

// asUser runs a test as a user who is not root, in a project that a script has filled.
func asUser(t *testing.T, script string, test func(*machine)) {
	if !sandbox.RanAsAnotherUser(t) {
		test(newMachine(t, script))
	}
}

func newMachine(t *testing.T, script string) *machine {
	sandbox.NeedNamespaces(t)
	m := &machine{t: t, home: Resolve(t.TempDir())}
	m.project = filepath.Join(m.home, `[work] a:b,c\d`)
	m.scratch = filepath.Join(m.home, "data, too")
	must(t, errors.Join(os.Mkdir(m.project, 0o755), os.Mkdir(m.scratch, 0o700), os.Mkdir(m.home+"/.config", 0o700)))
	must(t, os.WriteFile(m.home+"/.gitconfig", []byte("[user]\nname=Ada\nemail=ada@example.invalid\n"), 0o600))
	m.host = child.NewHost([]string{"HOME=" + m.home, "PATH=/usr/bin:/bin", "SHELL=/bin/false"})
	t.Cleanup(m.host.Close)
	m.outside(script)
	return m
}

func (m *machine) outside(script string) string {
	m.t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", "umask 022\n"+script)
	cmd.Dir, cmd.Env = m.project, []string{"HOME=" + m.home, "PATH=/usr/bin:/bin"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// open starts the shell. The project is the working folder unless the plan names another.
func (m *machine) open(plan Plan) {
	m.t.Helper()
	if plan.Working == "" {
		plan.Working = m.project
	}
	plan.Config = m.home + "/.config"
	m.view = Open(m.host, m.scratch, plan)
	m.t.Cleanup(m.view.Close)
	var err error
	m.shell, err = m.view.Start(child.Command{Name: "sh", Path: "/bin/sh", Folder: plan.Working})
	must(m.t, err)
	m.output = bufio.NewReader(m.shell)
	m.inside("umask 022")
}

func (m *machine) begin(earlier ...[]chat.FileChange) []bool {
	m.t.Helper()
	laid, err := m.view.Begin(earlier)
	must(m.t, err)
	m.view.Sync()
	return laid
}

func (m *machine) inside(script string) string {
	m.t.Helper()
	_, err := fmt.Fprintf(m.shell, "{ %s\n} 2>&1; printf '\\0'\n", script)
	must(m.t, err)
	output, err := m.output.ReadString(0)
	must(m.t, err)
	return strings.TrimSpace(strings.TrimSuffix(output, "\x00"))
}

// changed lists the changes, one to a line, with git's remarks.
func (m *machine) changed() string {
	var lines []string
	for _, diff := range git.Diffs(m.view.Changes().Files) {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(diff.Path, m.project+"/")+" "+diff.Remark))
	}
	return strings.Join(lines, "\n")
}

func (m *machine) apply() error { return git.Git{Host: m.host}.Apply("", m.view.Changes().Files) }

// listing describes every file outside .git and build, and everything does so for those too.
const (
	describe   = ` \( -type f -o -type l \) -printf '%p %M %l ' -exec sh -c 'test -L "$1" && echo || cksum < "$1"' sh {} \; | sort`
	listing    = `find . \( -name .git -o -name build \) -prune -o` + describe
	everything = `find .` + describe
)

func TestEveryKindOfChangeStaysPrivateAndComesBack(t *testing.T) {
	asUser(t, `git init -q; echo build/ > .gitignore; mkdir -p old/deep again folder build; printf 'a\r\nb\r\n' > crlf; printf '\0a' > binary
		for f in gone same script file old/deep/a again/a again/b folder/a build/tracked build/out; do echo $f > $f; done
		ln -s same link; git add -A; git add -f build/tracked; git commit -qm first`, func(m *machine) {
		before := m.outside(everything)
		m.open(Plan{})
		m.begin()
		want(t, "the output", m.inside(`printf 'c\r\n' >> crlf; printf '\0b' > binary; rm gone; touch same; chmod +x script; mv old new
			rm -r again; mkdir again; echo again/a > again/a; rm -r folder; echo x > folder; rm file; mkdir file; echo x > file/a
			ln -sf gone link; echo x > ':(odd) "name"'; echo x > "$(printf 'caf\351')"; mkfifo pipe; touch brief; rm brief
			echo x > build/out; echo x > build/more; echo x >> build/tracked; rm pipe; git add -A; git commit -qm second
			mkdir -p tool/cache; echo x > tool/cache/a; chmod 555 tool/cache`), "")
		m.view.Sync()
		m.inside(`echo cache > tool/.gitignore`)
		inView := m.inside(listing + " | grep -av tool/cache")
		m.view.Close()
		want(t, "the real files", m.outside(everything), before)
		want(t, "the changes", m.changed(), strings.Join([]string{
			`:(odd) "name" new`, "again/b deleted", "binary binary", "build/tracked", "caf\xe9 new", "crlf", "file deleted", "file/a new",
			"folder new", "folder/a deleted", "gone deleted", "link link", "new/deep/a new", "old/deep/a deleted", "script mode 644 → 755", "tool/.gitignore new",
		}, "\n"))
		want(t, "what is left in the scratch folder", m.outside(`ls ../data*`), "")
		index := m.outside("cksum .git/index")
		must(t, m.apply())
		want(t, "the files after applying", m.outside(listing), inView)
		want(t, "the repository", m.outside("cksum .git/index; git log --format=%s; ls -A | grep -ac asides || true"), index+"\nfirst\n0")
	})
}

func TestEditMadeOutsideAfterTheCopyIsNotUndone(t *testing.T) {
	asUser(t, `seq 20 > file; mkdir folder; touch folder/a`, func(m *machine) {
		m.open(Plan{})
		m.begin()
		m.inside(`sed -i s/^2$/two/ file; rm -r folder`)
		m.view.Sync()
		m.outside(`sed -i s/^19$/nineteen/ file; touch folder/later`)
		must(t, m.apply())
		want(t, "the files", m.outside(`grep '[a-z]' file; ls folder`), "two\nnineteen\nlater")
	})
}

func TestCopyOfAFileThatWasJustReplacedIsAConflict(t *testing.T) {
	asUser(t, `seq 20 > file`, func(m *machine) {
		m.open(Plan{})
		m.begin()
		m.inside(`cat file`)
		m.outside(`sleep 0.02; sed -i s/^19$/nineteen/ file`) // File times have a coarse clock.
		m.inside(`sed -i s/^2$/two/ file`)
		want(t, "the conflict", fmt.Sprint(m.apply()), "file: it changed at the same moment as the aside changed it.")
	})
}

func TestViewShowsTheFilesAsOfEachStep(t *testing.T) {
	asUser(t, `mkdir sub; echo old | tee replaced sub/copied removed`, func(m *machine) {
		m.open(Plan{})
		m.inside(`cat replaced added removed; touch sub/copied; echo hook > log`)
		m.outside(`sleep 0.02; echo new | tee added sub/copied next; mv next replaced; rm removed`)
		m.begin()
		want(t, "what the question sees", m.inside(`cat replaced added sub/copied log; test -e removed || echo none`), "new\nnew\nnew\nhook\nnone")
		m.outside(`echo newer > next; mv next replaced`)
		m.view.Sync()
		want(t, "what the next step sees", m.inside(`cat replaced`), "newer")
		want(t, "the changes", m.changed(), "")
	})
}

func TestEarlierChangesAreLaidOverTheViewOnly(t *testing.T) {
	asUser(t, `seq 9 > file; touch gone`, func(m *machine) {
		m.open(Plan{})
		m.begin()
		m.inside(`sed -i s/1/one/ file; rm gone; echo x > added`)
		first := m.view.Changes().Files
		m.outside(`sed -i s/9/nine/ file`)
		before := m.outside(everything)
		elsewhere := []chat.FileChange{{Folder: m.home, Path: "stray", New: chat.FileVersion{Exists: true, Mode: 0o600}}}
		m.open(Plan{})
		want(t, "what was laid", fmt.Sprint(m.begin(first, elsewhere)), "[true false]")
		want(t, "the view", m.inside(`ls; grep '[a-z]' file; sed -i s/5/five/ file`), "added\nfile\none\nnine")
		want(t, "the changes", m.changed(), "file")
		want(t, "the real files", m.outside(everything+"; test ! -e ~/stray"), before)
		must(t, m.apply())
		want(t, "the applied file", m.outside(`grep '[a-z]' file`), "five\nnine")
	})
}

func TestSubfolderOfAWorktreeCoversItsRepository(t *testing.T) {
	asUser(t, `git init -q; mkdir sub; touch sub/a top; git add -A; git commit -qm first; git worktree add -q ~/tree`, func(m *machine) {
		before := m.outside("cd; " + everything)
		m.open(Plan{Working: m.home + "/tree/sub"})
		m.begin()
		want(t, "the log", m.inside(`echo x > ../top; git commit -qam second; git branch side; git log --format=%s; cd ..; rm -r sub`), "second\nfirst")
		m.view.Close()
		want(t, "the real files", m.outside("cd; "+everything), before)
		want(t, "the changes", m.changed(), m.home+"/tree/sub/a deleted\n"+m.home+"/tree/top")
	})
}

func TestIgnoreRulesAreThoseOfTheNearestRepository(t *testing.T) {
	asUser(t, `git init -q ~; echo '*' > ~/.gitignore; echo '*.log' > .gitignore; git init -q inner; echo '*.o' > inner/.gitignore`, func(m *machine) {
		m.open(Plan{})
		m.begin()
		m.inside(`touch a.log a.o inner/b.log inner/b.o; printf '[core]\nfsmonitor = touch ~/ran\n' >> inner/.git/config`)
		want(t, "the changes", m.changed(), "a.o new\ninner/b.log new")
		m.outside(`test ! -e ~/ran`)
	})
}

func TestSignInStaysRealAndInstructionsDoNot(t *testing.T) {
	asUser(t, `cd ~/.config; mkdir memory; echo old | tee token ../target; ln -s ../target rules.md`, func(m *machine) {
		m.open(Plan{Private: []string{m.home + "/.config/memory"}, ReadOnly: []string{m.home + "/.config/rules.md"}})
		m.begin()
		m.inside(`cd ~/.config; mkdir token.lock; echo new > token.tmp; mv token.tmp token; touch memory/note`)
		m.inside(`echo new >> rules.md; sed -i s/old/new/ rules.md; rm rules.md ../target; umount memory; touch memory/more`)
		want(t, "the real files", m.outside(`cd ~/.config; ls . memory | xargs; cat token rules.md`), ".: memory rules.md token token.lock memory:\nnew\nold")
		want(t, "the capabilities", m.inside(`grep CapEff /proc/self/status`), "CapEff:\t0000000000000000")
		m.outside(`echo edited > ~/next; mv ~/next ~/target`)
		m.view.Sync()
		m.inside(`echo new >> rules.md`)
		want(t, "a file that was replaced from outside", m.outside(`cat ~/target`), "edited")
	})
}

func TestChangesBeyondTheLimitsAreNamed(t *testing.T) {
	asUser(t, `echo a > source`, func(m *machine) {
		m.open(Plan{})
		m.begin()
		m.inside(fmt.Sprintf(`echo b > source; truncate -s %d big; mkdir many; cd many; seq %d | xargs touch`, chat.MaxChangedFileBytes+1, chat.MaxChangedFiles))
		changes := m.view.Changes()
		want(t, "the last file kept", fmt.Sprint(len(changes.Files), " ", changes.Files[len(changes.Files)-1].Path), "2000 source")
		want(t, "the files left out", strings.ReplaceAll(fmt.Sprint(changes.Omitted), m.project, ""), "[/big /many/999]")
	})
}

func TestHomeFolderIsNeverCovered(t *testing.T) {
	asUser(t, ``, func(m *machine) {
		m.open(Plan{Working: m.home})
		if !strings.Contains(m.view.Problem(), "home folder") || m.view.Covers(m.home+"/a") {
			t.Errorf("the problem is %q", m.view.Problem())
		}
	})
}

func TestLinkMadeInTheViewLeadsOutOfIt(t *testing.T) {
	asUser(t, ``, func(m *machine) {
		m.open(Plan{})
		m.inside(`ln -s ~/.config out`)
		want(t, "what is covered", fmt.Sprint(m.view.Covers(m.project+"/new/a"), m.view.Covers(m.project+"/out/a"), m.view.Covers(m.project+"/out/../a")), "true false false")
	})
}

func TestLayersOfAKilledAppAreRemoved(t *testing.T) {
	asUser(t, ``, func(m *machine) {
		m.open(Plan{})
		m.inside(`mkdir -p a/b; chmod 0 a`)
		m.view.launcher.Control.Close()
		if _, err := m.output.ReadByte(); err == nil {
			t.Error("the shell outlived the app's end of the socket")
		}
		RemoveOrphans(m.scratch)
		want(t, "what is left", m.outside(`ls ../data*`), "")
	})
}

func TestFolderWithAMountInItIsNotCovered(t *testing.T) {
	m := newMachine(t, `mkdir mounted beside`)
	if err := unix.Mount("tmpfs", m.project+"/mounted", "tmpfs", 0, ""); err != nil {
		t.Skip("only root can mount: ", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(m.project+"/mounted", unix.MNT_DETACH)) })
	m.outside(`echo there > mounted/file`)
	m.open(Plan{})
	if !strings.Contains(m.view.Problem(), "another file system") || m.view.Covers(m.project) {
		t.Errorf("the problem is %q", m.view.Problem())
	}
	want(t, "the mounted file", m.inside(`cat mounted/file`), "there")
	m.open(Plan{Working: m.project + "/beside", Folders: []string{m.project}})
	want(t, "the problem in a folder beside the mount", m.view.Problem(), "")
	m.inside(`touch made`)
	want(t, "the real folder", m.outside(`ls beside`), "")
}
