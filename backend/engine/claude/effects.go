package claude

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/engine/claude/wire"
)

// shownFields lists the fields of a call's input that its card shows, or that change nothing. A tool
// that is not listed shows its whole input.
var shownFields = map[string][]string{
	"Bash":         {"command", "description", "timeout"},
	"PowerShell":   {"command", "description", "timeout"},
	"Edit":         {"file_path", "old_string", "new_string", "replace_all"},
	"MultiEdit":    {"file_path", "edits"},
	"Write":        {"file_path", "content"},
	"NotebookEdit": {"notebook_path", "new_source", "cell_id", "edit_mode"},
	"Read":         {"file_path", "offset", "limit"},
	"WebFetch":     {"url", "prompt"},
	"Glob":         {"pattern", "path"},
	"Grep":         {"pattern", "path"},
	"WebSearch":    {"query"},
	"Agent":        {"description", "prompt"},
	"Task":         {"description", "prompt"},
	"ExitPlanMode": {"plan", "planFilePath"},
}

var flagEffects = map[string]string{
	"run_in_background":         "It runs in the background, and can go on after this turn.",
	"dangerouslyDisableSandbox": "It runs outside the sandbox.",
}

var cellActions = map[string]string{"replace": "It replaces the cell", "delete": "It deletes the cell", "insert": "It adds a cell after"}

// disclose completes a call's card for its prompt, and says in sentences what else allowing it will do.
func disclose(tool chat.Tool, input gjson.Result, folder string) (chat.Tool, []string) {
	var effects []string
	if len(tool.Edits) > 0 {
		tool.Edits, effects = discloseEdits(tool, input, folder)
	}
	// A card's subject is one short line.
	if strings.HasSuffix(tool.Subject, "…") && (tool.Kind == chat.ReadTool || tool.Kind == chat.SearchTool) {
		effects = append(effects, "In full: "+strings.TrimSpace(strings.Join(wire.StringsOf(input.Get("[url,file_path,pattern,query,path]")), " ")))
	}
	if tool.Kind == chat.CommandTool {
		effects = append(effects, commandEffects(tool.Input)...)
	}
	shown, listed := shownFields[tool.Name]
	input.ForEach(func(key, value gjson.Result) bool {
		if listed && !slices.Contains(shown, key.Str) && value.Type != gjson.False && value.Type != gjson.Null {
			effects = append(effects, cmp.Or(flagEffects[key.Str], key.Str+": "+value.String()))
		}
		return true
	})
	return tool, effects
}

func commandEffects(command string) (effects []string) {
	// More than this may not fit in the card's box.
	const linesInView, bytesInView = 12, 600
	lines := strings.Count(command, "\n") + 1
	if lines > linesInView || len(command) > bytesInView {
		effects = append(effects, "The command is long. Scroll to read all of it.")
	}
	invisible := func(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Cc) && r != '\n' && r != '\t' }
	if strings.ContainsFunc(command, invisible) {
		effects = append(effects, fmt.Sprintf("The command has characters that can't be seen. Spelled out: %+q", command))
	}
	return effects
}

// discloseEdits compares an edit with the file as it now is.
func discloseEdits(tool chat.Tool, input gjson.Result, folder string) (edits []chat.Edit, effects []string) {
	edits = slices.Clone(tool.Edits)
	path := absolute(folder, edits[0].Path)
	if target, err := os.Readlink(path); err == nil {
		effects = append(effects, fmt.Sprintf("%s is a link, so the change is made to %s.", edits[0].Path, target))
	}
	current, exists, readable := readForDiff(path)
	switch tool.Name {
	case "Write":
		edits[0].Old = current
		if exists && !readable {
			effects = append(effects, "It replaces all of a file that exists, and that can't be shown here.")
		}
	case "NotebookEdit":
		cellID := input.Get("cell_id").Str
		mode := cmp.Or(input.Get("edit_mode").Str, "replace")
		if mode != "insert" {
			edits[0].Old = cellSource(current, cellID)
		}
		if mode == "delete" {
			edits[0].New = ""
		}
		effects = append(effects, cmp.Or(cellActions[mode], mode)+" "+cmp.Or(cellID, "the start")+".")
	default:
		replacements := []gjson.Result{input}
		if tool.Name == "MultiEdit" {
			replacements = input.Get("edits").Array()
		}
		if !slices.ContainsFunc(replacements, func(each gjson.Result) bool { return each.Get("replace_all").Bool() }) {
			break
		}
		whole, places := replaceIn(current, replacements)
		if places == 0 {
			return edits, append(effects, "It makes this change at every place in the file that matches.")
		}
		whole.Path = edits[0].Path
		edits = []chat.Edit{whole}
		if places > 1 {
			effects = append(effects, fmt.Sprintf("It makes a change at all %d places that match.", places))
		}
	}
	return edits, effects
}

// readForDiff reads a file that is not too large to show.
func readForDiff(path string) (text string, exists, readable bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > chat.MaxTextBytes {
		return "", err == nil, false
	}
	data, err := os.ReadFile(path)
	return string(data), true, err == nil
}

// replaceIn makes the replacements in a file's text, and counts them. The count is 0 if one finds nothing.
func replaceIn(text string, replacements []gjson.Result) (whole chat.Edit, places int) {
	// The CLI matches text whatever its line ends are.
	whole.Old = strings.ReplaceAll(text, "\r\n", "\n")
	whole.New = whole.Old
	for _, each := range replacements {
		old := each.Get("old_string").Str
		replacement := each.Get("new_string").Str
		count := strings.Count(whole.New, old)
		if !each.Get("replace_all").Bool() {
			count = min(count, 1)
		}
		if old == "" || count == 0 || len(whole.New)+count*len(replacement) > 2*chat.MaxTextBytes {
			return chat.Edit{}, 0
		}
		whole.New = strings.Replace(whole.New, old, replacement, count)
		places += count
	}
	return whole, places
}

// cellSource is the text of a notebook's cell. The CLI calls one without an id cell-0, cell-1 and so on.
func cellSource(notebook, cellID string) string {
	for at, cell := range gjson.Get(notebook, "cells").Array() {
		if cell.Get("id").Str == cellID || fmt.Sprint("cell-", at) == cellID {
			return strings.Join(wire.StringsOf(cell.Get("source")), "")
		}
	}
	return ""
}
