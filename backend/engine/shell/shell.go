// Package shell works out from a command's text what running it would do. It is sure only when it says
// that a command just reads. It can't see into scripts and programs.
package shell

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Effects is what a command may do. The zero value is a command that only reads.
type Effects struct {
	// MayWrite is set unless every part of the command is known only to read.
	MayWrite bool
	// Writes lists the absolute paths that the command is known to write or delete.
	Writes []string
	// Mentions lists the absolute paths that it hands to programs that may write, and the folders that those run in.
	Mentions []string
	// External means that it may change something other than files, such as a remote, a container or a
	// database. A command that can't be parsed counts as one.
	External bool
	// Lasting means that it hands work to a service, which would carry on after the command's own processes.
	Lasting bool
	// Calls lists the programs that may write, each with its arguments.
	Calls [][]string
}

// Setting is where a command runs.
type Setting struct {
	Folder string
	Getenv func(name string) string
	// Root is the prefix beneath which the command's files are found, if they are not the real ones.
	Root string
}

// unknown stands for text that only running the command would give.
const unknown = "\uE000"

// Judge reads a Bash command.
func Judge(command string, setting Setting) Effects {
	r := reader{setting: setting, folder: setting.Folder, variables: map[string]string{}}
	r.script(command)
	return r.Effects
}

// JudgeOther is Judge for a language that this package can't parse, such as PowerShell.
func JudgeOther(command string, setting Setting) Effects {
	r := reader{setting: setting, folder: setting.Folder}
	r.unparsed(command)
	return r.Effects
}

// reader follows a command as a shell would, but takes every branch.
type reader struct {
	Effects
	setting            Setting
	folder             string
	variables          map[string]string
	steps, foldersRead int
}

// mostSteps bounds the work on nested loops and on scripts that quote themselves.
const mostSteps = 20_000

func (r *reader) script(text string) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		r.unparsed(text)
		return
	}
	syntax.Walk(parsed, r.visit)
}

func (r *reader) unparsed(text string) {
	r.MayWrite = true
	r.External = true
	r.Calls = append(r.Calls, strings.Fields(text))
	r.mentionWithin(text)
}

func (r *reader) visit(node syntax.Node) bool {
	r.steps++
	if r.steps > mostSteps {
		r.MayWrite = true
		r.External = true
		return false
	}
	switch node := node.(type) {
	case *syntax.Stmt:
		r.statement(node)
	case *syntax.Assign:
		r.assign(node)
	case *syntax.Subshell:
		r.subshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		r.subshell(node.Stmts)
		return false
	case *syntax.ForClause:
		return !r.loop(node)
	}
	return true
}

func (r *reader) subshell(statements []*syntax.Stmt) {
	folder := r.folder
	r.walk(statements)
	r.folder = folder
}

func (r *reader) walk(statements []*syntax.Stmt) {
	for _, statement := range statements {
		syntax.Walk(statement, r.visit)
	}
}

// loop reads the body of a loop over words once for each, and reports whether it was such a loop.
func (r *reader) loop(clause *syntax.ForClause) bool {
	words, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return false
	}
	syntax.Walk(words, r.visit)
	// More rounds than these would show nothing new.
	const mostRounds = 200
	values := r.expand(words.Items...)
	if len(values) == 0 || len(values) > mostRounds {
		values = append(values[:min(len(values), mostRounds)], unknown)
	}
	for _, value := range values {
		r.set(words.Name.Value, value)
		r.walk(clause.Do)
	}
	return true
}

func (r *reader) statement(statement *syntax.Stmt) {
	var input string
	for _, redirect := range statement.Redirs {
		target := strings.Join(r.expand(redirect.Word), " ")
		switch redirect.Op {
		case syntax.RdrIn, syntax.DplIn:
		case syntax.WordHdoc:
			input = target
		case syntax.Hdoc, syntax.DashHdoc:
			input, _ = expand.Document(r.config(), redirect.Hdoc) // What can't be expanded mentions nothing.
		case syntax.DplOut:
			if strings.Trim(target, "0123456789-") != "" {
				r.write(target)
			}
		default:
			r.write(target)
		}
	}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		r.call(r.expand(call.Args...), input)
	}
}

func (r *reader) assign(assignment *syntax.Assign) {
	if assignment.Name == nil || assignment.Naked {
		return
	}
	value, err := expand.Literal(r.config(), assignment.Value)
	if err != nil || assignment.Append || assignment.Array != nil {
		value = unknown
	}
	r.set(assignment.Name.Value, value)
}

var harmlessVariables = []string{"LANG", "LC_ALL", "TZ", "NO_COLOR", "COLUMNS", "IFS"}

// set records a variable. One that programs read, such as PATH or GIT_PAGER, can make any of them write.
func (r *reader) set(name, value string) {
	inherited := r.setting.Getenv(name) != ""
	readByPrograms := strings.Contains(name, "_") && name == strings.ToUpper(name) || name == "PAGER" || name == "ENV"
	if (inherited || readByPrograms) && !slices.Contains(harmlessVariables, name) {
		r.MayWrite = true
	}
	// A value that doubles in a loop must not fill the memory.
	const longest = 16 << 10
	if len(value) > longest {
		value = unknown
	}
	r.variables[name] = value
}

// expand gives the arguments that some words become. No command is run for it.
func (r *reader) expand(words ...*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		expanded, err := expand.Fields(r.config(), word)
		if err != nil {
			expanded = []string{unknown}
		}
		fields = append(fields, expanded...)
	}
	return fields
}

func (r *reader) config() *expand.Config {
	return &expand.Config{
		Env:      expand.FuncEnviron(r.variable),
		ReadDir2: r.readFolder,
		CmdSubst: func(output io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(output, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return os.DevNull, nil },
	}
}

// readFolder lists a folder for a pattern. One that spans the whole disk is given up, and counts as unknown.
func (r *reader) readFolder(folder string) ([]fs.DirEntry, error) {
	const mostFolders = 2000
	r.foldersRead++
	if r.foldersRead > mostFolders {
		return nil, errors.New("too many folders")
	}
	return os.ReadDir(r.setting.Root + folder)
}

func (r *reader) variable(name string) string {
	if value, set := r.variables[name]; set {
		return value
	}
	if name == "PWD" {
		return r.folder
	}
	if value := r.setting.Getenv(name); value != "" || name == "IFS" {
		return value
	}
	return unknown
}

// absolute is the path that an argument names. It is empty if not even its folder is known.
func (r *reader) absolute(argument string) string {
	if !filepath.IsAbs(argument) {
		if strings.HasPrefix(argument, unknown) || r.folder == "" {
			return ""
		}
		// Not Join, which would take ".." off before the links are followed.
		return r.folder + string(filepath.Separator) + argument
	}
	return argument
}

var notFiles = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/fd/1", "/dev/fd/2", os.DevNull}

func (r *reader) write(argument string) {
	if slices.Contains(notFiles, argument) {
		return
	}
	r.MayWrite = true
	if path := r.absolute(argument); path != "" {
		r.Writes = append(r.Writes, path)
	}
}

func (r *reader) mention(argument string) {
	if path := r.absolute(argument); path != "" && !slices.Contains(notFiles, argument) {
		r.Mentions = append(r.Mentions, path)
	}
}

// mentionWithin takes each word of some code that could be a file's name.
func (r *reader) mentionWithin(code string) {
	for word := range strings.FieldsFuncSeq(code, func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'`()[]{}<>,;=|&", c) }) {
		if rest, found := strings.CutPrefix(word, "~/"); found {
			word = r.variable("HOME") + "/" + rest
		}
		if strings.ContainsAny(word, `./\`) && strings.Trim(word, `./\`) != "" {
			r.mention(word)
		}
	}
}
