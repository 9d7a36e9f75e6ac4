package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// call reads one program's arguments. input is the text of its here-document, if it has one.
func (r *reader) call(words []string, input string) {
	if len(words) == 0 {
		return
	}
	name := path.Base(words[0])
	args := words[1:]
	// A script of the project's may have any name.
	standard := slices.Contains([]string{name, "/bin/" + name, "/usr/bin/" + name}, words[0])
	if !standard {
		r.MayWrite = true
	}
	switch {
	case name == "cd", name == "pushd", name == "popd":
		r.changeFolder(name, args)
	case name == "eval":
		r.nested(strings.Join(args, " "))
	case name == "read":
		r.forget(operands(args))
	case name == "command" && hasOption(args, "v", "V"):
	case isWrapper(name):
		r.wrapped(name, args, input)
	case slices.Contains(shells, name) && hasOption(args, "c") && len(operands(args)) > 0:
		r.nested(operands(args)[0])
	case slices.Contains(shells, name) && len(operands(args)) == 0 && input != "":
		r.nested(input)
	case name == "find":
		r.find(args)
	case standard && onlyReads(name, args):
	default:
		r.mayWrite(name, args, input)
	}
}

var shells = []string{"sh", "bash", "zsh", "dash"}

func (r *reader) nested(script string) {
	if strings.Contains(script, unknown) {
		r.MayWrite = true
	}
	folder := r.folder
	r.script(script)
	r.folder = folder
}

func (r *reader) changeFolder(name string, args []string) {
	switch targets := operands(args); {
	case name == "popd", slices.Contains(args, "-"):
		r.folder = ""
	case len(targets) == 0:
		r.folder = r.variable("HOME")
	default:
		r.folder = r.absolute(targets[0])
	}
}

func (r *reader) forget(names []string) {
	for _, name := range names {
		r.set(name, unknown)
	}
}

// wrappers run the program that follows their options. Each is listed with the options that take a value.
var wrappers = map[string][]string{
	"command": nil, "builtin": nil, "exec": {"-a"}, "nohup": nil, "setsid": nil, "time": {"-f", "-o"}, "nice": {"-n"},
	"env": {"-u", "-C"}, "timeout": {"-s", "-k"}, "stdbuf": {"-i", "-o", "-e"}, "sudo": {"-u", "-g"}, "doas": {"-u"},
	"xargs": {"-n", "-I", "-P", "-L", "-d", "-s", "-a", "-E"},
}

func isWrapper(name string) bool {
	_, found := wrappers[name]
	return found
}

var (
	assignment = regexp.MustCompile(`^(\w+)=(.*)`)
	duration   = regexp.MustCompile(`^[\d.]+[smhd]?$`)
)

func (r *reader) wrapped(name string, args []string, input string) {
	inner := args
	for len(inner) > 0 {
		if found := assignment.FindStringSubmatch(inner[0]); found != nil {
			r.set(found[1], found[2])
		} else if slices.Contains(wrappers[name], inner[0]) && len(inner) > 1 {
			inner = inner[1:]
		} else if !strings.HasPrefix(inner[0], "-") && !duration.MatchString(inner[0]) {
			break
		}
		inner = inner[1:]
	}
	options := args[:len(args)-len(inner)]
	switch name {
	case "nohup", "sudo", "doas":
		r.MayWrite = true
	case "env":
		r.MayWrite = r.MayWrite || hasOption(options, "S", "--split-string")
	case "time":
		r.MayWrite = r.MayWrite || hasOption(options, "o", "--output")
	case "xargs":
		if len(inner) > 0 {
			inner = append(slices.Clone(inner), unknown)
		}
	}
	r.call(inner, input)
}

// find only reads, unless one of its actions writes.
func (r *reader) find(args []string) {
	starts := args
	if firstTest := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); firstTest >= 0 {
		starts = args[:firstTest]
	}
	for i, arg := range args {
		switch {
		case arg == "-exec", arg == "-execdir", arg == "-ok", arg == "-okdir":
			r.findAction(starts, args[i+1:])
		case arg == "-delete", strings.HasPrefix(arg, "-fprint"), arg == "-fls", strings.HasPrefix(arg, unknown):
			r.mayWrite("find", args, "")
		}
	}
}

func (r *reader) findAction(starts, words []string) {
	if end := slices.IndexFunc(words, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
		words = words[:end]
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}
	for _, start := range starts {
		var filled []string
		for _, word := range words {
			filled = append(filled, strings.ReplaceAll(word, "{}", start+"/"+unknown))
		}
		r.call(filled, "")
	}
}

var interpreter = regexp.MustCompile(`^(python[\d.]*|node|bun|deno|perl|ruby|php|lua|g?awk|osascript|pwsh)$`)

// mayWrite records a program that is not known only to read.
func (r *reader) mayWrite(name string, args []string, input string) {
	r.MayWrite = true
	r.Calls = append(r.Calls, append([]string{name}, args...))
	r.Lasting = r.Lasting || slices.Contains(schedulers, name)
	r.External = r.External || isExternal(name, args)
	if targets, known := r.targetsOf(name, args); known {
		for _, target := range targets {
			r.write(target)
		}
		return
	}
	r.mention(".")
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") {
			r.mention(arg)
		} else if _, value, found := strings.Cut(arg, "="); found {
			r.mention(value)
		}
	}
	if interpreter.MatchString(name) {
		r.mentionWithin(strings.Join(args, " ") + " " + input)
	}
}

// operands are the arguments that are not options. The value of an option is among them.
func operands(args []string) (found []string) {
	for i, arg := range args {
		if arg == "--" {
			return append(found, args[i+1:]...)
		}
		if !strings.HasPrefix(arg, "-") {
			found = append(found, arg)
		}
	}
	return found
}

// hasOption looks for long options, which may be cut short, and for letters in a run of short ones.
func hasOption(args []string, options ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		given, _, _ := strings.Cut(arg, "=")
		return slices.ContainsFunc(options, func(option string) bool {
			if strings.HasPrefix(given, "--") {
				return len(given) > 2 && strings.HasPrefix(option, given)
			}
			return strings.HasPrefix(given, "-") && len(option) == 1 && strings.Contains(given, option)
		})
	})
}
