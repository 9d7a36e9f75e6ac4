package imports

import "testing"

func TestResumeCommandQuotesTheFolderForPowerShell(t *testing.T) {
	got := resumeCommand("windows", `C:\it's $(x) ’; y`, "claude --resume id")
	if want := `Set-Location -LiteralPath 'C:\it''s $(x) ’’; y'; if ($?) { claude --resume id }`; got != want {
		t.Errorf("the command is %s, want %s", got, want)
	}
}
