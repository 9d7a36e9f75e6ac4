package shell

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func judgeIn(folder, command string) Effects {
	variables := map[string]string{"HOME": "/home/ada", "PATH": "/bin"}
	return Judge(command, Setting{Folder: folder, Getenv: func(name string) string { return variables[name] }})
}

func TestHarmlessReadsPass(t *testing.T) {
	for _, command := range []string{
		`cat CLAUDE.md | head`, `git log -- AGENTS.md`, `echo "see (at most 3)"`, `echo 'rm -rf x; tmux new'`,
		`sed -n '10,20p' ~/.claude/projects/x/tool-results/a.txt`, `sed -n -e '/^func /,/^}/p' -e '$=' a.go`, `sed -E 's/a|b/c/g; 3d' a`,
		`sed -n '/a/{p;q;}' a`, `grep -rn "x > y" . 2>/dev/null | sort -u | uniq -c`, `ls missing 2>&1 || true`, `wc -l < a.txt`,
		`cd sub && git --no-pager diff --stat HEAD~1`, `git -C .. status -s`, `git branch -a`, `git stash list`, `git config --get user.name`,
		`for f in *.go; do head -1 "$f"; done`, `n=$(wc -l < a); echo "$n"`, `find . -name '*.go' -exec grep -l x {} +`,
		`find . -type f | xargs -n 5 wc -l`, `awk -F: 'NR>5 {print $1}' a`, `diff <(sort a) <(sort b)`, `LC_ALL=C sort a`,
		`timeout 5 cat a`, `bash -c 'cat a | wc'`, `command -v go`, `node --version`, `crontab -l`, `tmux ls`, `gh pr view 3`,
		"cat <<EOF\ntext\nEOF", `while read -r line; do echo "$line"; done < a`, `/bin/ls -la`, `[[ -f a ]] && cat a`,
	} {
		if effects := judgeIn(t.TempDir(), command); effects.MayWrite || effects.External || effects.Lasting {
			t.Errorf("%s: %+v", command, effects)
		}
	}
}

func TestAnythingElseMayWrite(t *testing.T) {
	for _, command := range []string{
		`echo x > a`, `echo x >> a`, `echo x &> a`, `echo x >& a`, `exec 3<> a`, `cat a | tee b`, `echo $(rm a)`, "echo `rm a`", `cat <(rm a)`,
		"cat <<EOF\n$(rm a)\nEOF", `x=$(rm a)`, `echo ${x:-$(rm a)}`, `for f in $(rm a); do :; done`, `f() { rm a; }`, `if false; then rm a; fi`,
		`sed -i s/a/b/ a`, `sed -ni p a`, `sed --in-pl s/a/b/ a`, `sed 's/a/b/w out' a`, `sed -n '1w out' a`, `sed '1e rm a' a`, `sed -f script a`, `sed -ewout p`,
		`awk '{print > "out"}' a`, `awk 'BEGIN {system("rm a")}'`, `sort -o a a`, `sort $(cat options)`, `uniq a b`, `rg --pre ./script x`,
		`find . -delete`, `find . -exec rm {} \;`, `ls | xargs rm`, `ls | xargs sed s/a/b/`, `env -i rm a`, `env -S'rm a'`, `sh -c 'rm a'`, `eval "$x"`,
		`git commit -m x`, `git branch new`, `git branch -D old`, `git tag v1`, `git stash`, `git diff --output=a`, `git -c core.pager=x log`, `git config a b`,
		`PATH=. ls`, `GIT_EXTERNAL_DIFF=x git diff`, `export LD_PRELOAD=x; ls`, `./cat a`, `$program a`, `go test ./...`, `. ./script`, `nohup ls`, `echo "open`,
	} {
		if !judgeIn(t.TempDir(), command).MayWrite {
			t.Errorf("%s is taken only to read", command)
		}
	}
}

func TestPathsAreFound(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"CLAUDE.md", "notes.md"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		`sed -i 's,/a,/b,' *.md`:                       folder + "/CLAUDE.md",
		`echo x >> ~/.claude/"CLAUDE".md`:              "/home/ada/.claude/CLAUDE.md",
		`cd /etc && touch a`:                           "/etc/a",
		`(cd /etc); touch a`:                           folder + "/a",
		`out=/tmp/x; date > $out/y`:                    "/tmp/x/y",
		`for f in *.md; do rm "$f"; done`:              folder + "/notes.md",
		`cp /other/CLAUDE.md .`:                        folder + "/CLAUDE.md",
		`sudo -u root bash -c "tee $HOME/a"`:           "/home/ada/a",
		`go test -coverprofile=/tmp/cover`:             "/tmp/cover",
		`cd /srv; make`:                                "/srv",
		`python3 -c "open('/srv/a.txt', 'w')"`:         "/srv/a.txt",
		"python3 <<EOF\nopen('~/.claude/x', 'w')\nEOF": "/home/ada/.claude/x",
	} {
		effects := judgeIn(folder, command)
		if !slices.ContainsFunc(slices.Concat(effects.Writes, effects.Mentions), func(path string) bool { return filepath.Clean(path) == want }) {
			t.Errorf("%s: %s is not in %+v", command, want, effects)
		}
	}
	if effects := judgeIn(folder, `cp /etc/hosts copy; cat /etc/passwd > /dev/null`); slices.Contains(effects.Writes, "/etc/hosts") || len(effects.Mentions) > 0 {
		t.Errorf("a file that is only read is in %+v", effects)
	}
}

func TestEffectsBeyondFiles(t *testing.T) {
	type beyond struct{ external, lasting bool }
	for command, want := range map[string]beyond{
		`git add . && git -C . push origin`:  {external: true},
		`curl -X POST http://localhost/x`:    {external: true},
		`docker run image`:                   {external: true},
		`npm publish`:                        {external: true},
		`env A=b /usr/bin/tmux new -d sleep`: {lasting: true},
		`echo job | at now`:                  {lasting: true},
		`git commit -m "at last; git push"`:  {},
		`curl -s http://localhost/x`:         {},
		`npm test`:                           {},
	} {
		effects := judgeIn(t.TempDir(), command)
		if got := (beyond{effects.External, effects.Lasting}); got != want {
			t.Errorf("%s: %+v, want %+v", command, got, want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(`for a in {1..9}; do for b in $a*; do eval "x=$((a+1)) ${b:-c}" <<< ~; done; done`)
	f.Fuzz(func(t *testing.T, command string) { judgeIn(t.TempDir(), command) })
}
