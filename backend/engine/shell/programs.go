package shell

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// readers only read, whatever their arguments.
var readers = strings.Fields(`: [ basename cat cksum cmp column comm cut df diff dirname du echo egrep exit expand expr false
	fgrep fold free grep head hexdump id jq ls lsof md5 md5sum nl nproc od paste pgrep printenv printf ps pwd readlink realpath
	return break continue rev seq set yes sha1sum sha256sum shasum sleep stat strings tac tail test tr true type uname uptime wait wc
	whereis which whoami zcat`)

// writingOptions lists the programs that only read unless they get one of these options.
var writingOptions = map[string][]string{
	"sort": {"o", "--output", "--compress-program"}, "tree": {"o", "R"}, "date": {"s", "--set"}, "file": {"C", "--compile"},
	"rg": {"--pre", "--hostname-bin"}, "fd": {"x", "X", "--exec", "--exec-batch"}, "base64": {"o", "--output"},
	"yq": {"i", "s", "--inplace", "--in-place", "--split-exp"}, "gofmt": {"w"},
}

// readingCommands lists, for programs that have commands, those that only read.
var readingCommands = map[string][]string{
	"tmux":      {"ls", "list-sessions", "list-windows", "list-panes"},
	"docker":    {"ps", "images", "logs", "inspect", "version", "info"},
	"podman":    {"ps", "images", "logs", "inspect", "version", "info"},
	"kubectl":   {"get", "describe", "logs"},
	"systemctl": {"status", "show", "is-active", "list-units", "list-timers"},
	"launchctl": {"list"},
	"go":        {"version", "doc"},
	"npm":       {"ls", "view"},
}

func onlyReads(name string, args []string) bool {
	if slices.Contains(readers, name) {
		return true
	}
	// An argument that is not known could be any option.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, unknown) }) {
		return false
	}
	if options, found := writingOptions[name]; found {
		return !hasOption(args, options...)
	}
	words := operands(args)
	switch name {
	case "git":
		return gitOnlyReads(args)
	case "sed":
		return sedOnlyReads(args)
	case "awk", "gawk":
		return !hasOption(args, "f", "i", "E", "o", "p", "d", "--file", "--include") && !awkWrites.MatchString(strings.Join(args, " "))
	case "uniq", "xxd":
		return len(words) <= 1
	case "crontab":
		return slices.Equal(args, []string{"-l"})
	case "gh":
		return len(words) > 1 && slices.Contains([]string{"view", "list", "diff", "status", "checks"}, words[1])
	}
	if slices.Equal(args, []string{"--version"}) {
		return true
	}
	return len(words) > 0 && slices.Contains(readingCommands[name], words[0]) && !slices.Contains(args, ";")
}

var awkWrites = regexp.MustCompile(`(?s)system|print.*[>|]|\|\s*&?\s*getline|@|` + unknown)

// plainSed matches a script that only selects, prints and substitutes.
var plainSed = func() *regexp.Regexp {
	const address = `(\d+(~\d+)?|\$|\+\d+|/(\\.|[^\\/\n])*/I?)`
	commands := `[pdqnNPD=}]`
	for _, mark := range []string{"/", `\|`, "#", ","} {
		part := `(\\.|[^\\\n` + mark + `])*` + mark
		commands += `|s` + mark + part + part + `[gpiI\d]*`
	}
	return regexp.MustCompile(`^(\s*(` + address + `(\s*,\s*` + address + `)?)?\s*!?\s*(\{|(` + commands + `)\s*(;|\n|\}|$))[;\s]*)*$`)
}()

func sedOnlyReads(args []string) bool {
	scripts, _ := sedParts(args)
	if hasOption(args, "i", "I", "f", "--in-place", "--file", "--expression") || len(scripts) == 0 {
		return false
	}
	// A script that is attached to its option is not among those found.
	if slices.ContainsFunc(args, func(arg string) bool { return hasOption([]string{arg}, "e") && !strings.HasSuffix(arg, "e") }) {
		return false
	}
	return !slices.ContainsFunc(scripts, func(script string) bool { return !plainSed.MatchString(script) || strings.Contains(script, unknown) })
}

// sedParts tells sed's scripts from its files.
func sedParts(args []string) (scripts, files []string) {
	for i, arg := range args {
		switch {
		case i > 0 && hasOption(args[i-1:i], "e") && strings.HasSuffix(args[i-1], "e"):
			scripts = append(scripts, arg)
		case arg != "" && !strings.HasPrefix(arg, "-"):
			files = append(files, arg)
		}
	}
	if len(scripts) == 0 && len(files) > 0 {
		return files[:1], files[1:]
	}
	return scripts, files
}

var gitReaders = strings.Fields(`blame cat-file check-ignore count-objects describe diff diff-tree for-each-ref grep log ls-files
	ls-remote ls-tree merge-base name-rev rev-list rev-parse shortlog show show-ref status version`)

// gitCommand skips git's own options. plain is false if one of them could change what the command does.
func gitCommand(args []string) (command string, rest []string, plain bool) {
	plain = true
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-C":
			i++
		case arg == "-c", arg == "--git-dir", arg == "--work-tree":
			plain = false
			i++
		case arg == "--no-pager", arg == "-P", arg == "--no-optional-locks":
		case arg == "--version":
			return "version", nil, plain
		case strings.HasPrefix(arg, "-"):
			plain = false
		default:
			return arg, args[i+1:], plain
		}
	}
	return "", nil, plain
}

func gitOnlyReads(args []string) bool {
	command, rest, plain := gitCommand(args)
	if !plain || hasOption(rest, "O", "--output", "--open-files-in-pager") {
		return false
	}
	words := operands(rest)
	switch command {
	case "branch", "tag":
		changes := hasOption(rest, "d", "D", "m", "M", "c", "C", "u", "--delete", "--unset-upstream", "--set-upstream-to", "--edit-description")
		return !changes && (len(words) == 0 || hasOption(rest, "l", "--list", "--contains", "--merged", "--no-merged", "--points-at"))
	case "config":
		return hasOption(rest, "l", "--get", "--get-all", "--get-regexp", "--list")
	case "remote", "reflog":
		return len(words) == 0 || words[0] == "show" || words[0] == "get-url"
	case "stash", "worktree":
		return len(words) > 0 && (words[0] == "list" || words[0] == "show")
	}
	return slices.Contains(gitReaders, command)
}

// targetsOf lists the files that a call writes, for the programs of which that is known.
func (r *reader) targetsOf(name string, args []string) (targets []string, known bool) {
	words := operands(args)
	switch name {
	case "rm", "rmdir", "unlink", "mkdir", "touch", "tee", "truncate", "chmod":
		return words, true
	case "sed":
		scripts, files := sedParts(args)
		return files, !slices.ContainsFunc(scripts, func(script string) bool { return !plainSed.MatchString(script) })
	case "cp", "ln", "mv":
		if len(words) < 2 || hasOption(args, "t", "--target-directory") {
			return nil, false
		}
		sources := words[:len(words)-1]
		destination := words[len(words)-1]
		targets = []string{destination}
		if info, err := os.Stat(r.setting.Root + r.absolute(destination)); err == nil && info.IsDir() {
			targets = nil
			for _, source := range sources {
				targets = append(targets, destination+"/"+path.Base(source))
			}
		}
		if name == "mv" {
			targets = append(targets, sources...)
		}
		return targets, true
	}
	return nil, false
}

// schedulers hand work to a service that runs outside the command's own processes.
var schedulers = strings.Fields(`at batch crontab launchctl schtasks screen systemd-run tmux zellij`)

// externals act on other machines, on services or on other programs' data.
var externals = strings.Fields(`ansible ansible-playbook aws az brew claude dbus-send dconf defaults docker docker-compose fly gcloud
	gdbus gh glab gsettings helm kubectl mail mongosh mysql nc ncat netlify open osascript pipx pm2 podman psql pulumi redis-cli scp
	sendmail service sftp socat ssh systemctl terraform vercel wrangler xdg-open`)

func isExternal(name string, args []string) bool {
	words := operands(args)
	switch name {
	case "git":
		command, rest, _ := gitCommand(args)
		return command == "push" || command == "send-email" || command == "config" && hasOption(rest, "--global", "--system")
	case "curl":
		return hasOption(args, "X", "d", "F", "T", "--request", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "--form", "--upload-file")
	case "wget":
		return hasOption(args, "--post-data", "--post-file", "--method")
	case "rsync":
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, ":") })
	case "npm", "pnpm", "yarn", "bun", "cargo", "gem", "twine", "poetry", "uv":
		publishes := len(words) > 0 && slices.Contains([]string{"publish", "unpublish", "upload", "push", "link"}, words[0])
		return publishes || slices.Contains(args, "-g") || slices.Contains(args, "--global")
	}
	return slices.Contains(externals, name)
}
