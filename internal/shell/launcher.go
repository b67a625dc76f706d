package shell

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Launcher is the start of a command that only hands a line to a shell on
// this machine: "sh -c", "sudo bash -lc", "cmd /c", "powershell -Command".
type Launcher struct {
	// Shell is the shell's name as [Program] gives it, and "" for any other command.
	Shell string
	// The line is words[From:To], joined by spaces. Later words are its positional
	// parameters. Where the range is empty, the shell reads its standard input.
	From, To int
}

// LauncherOf returns the launcher that the words of a command start with.
func LauncherOf(words []string) Launcher {
	plain := make([]word, len(words))
	for i, w := range words {
		plain[i].Value = w
	}
	start := len(words) - len(newJudge().unwrap(plain))
	if start == len(words) {
		return Launcher{}
	}
	name := Program(words[start])
	isPOSIX := known()["shells"][name]
	if !isPOSIX && name != "cmd" && !IsPowerShell(name) {
		return Launcher{}
	}
	takesLine := false
	for i := start + 1; i < len(words); i++ {
		option := strings.ToLower(words[i])
		switch {
		case !isPOSIX && takesLine && option != "-":
			return Launcher{name, i, len(words)}
		case known()["shell-value-options"][option] || isPOSIX && isShortOptions(option) && strings.HasSuffix(option, "o"):
			i++
		case isPOSIX && (strings.HasPrefix(option, "-") || strings.HasPrefix(option, "+")):
			takesLine = takesLine || isShortOptions(option) && strings.Contains(words[i], "c")
		case isPOSIX && takesLine:
			return Launcher{name, i, i + 1}
		case isPOSIX:
			return Launcher{} // a script file
		case name == "cmd":
			takesLine = option == "/c" || option == "/k"
		case strings.IndexAny(option, "-/") != 0:
			if name != "powershell" || strings.HasSuffix(option, ".ps1") {
				return Launcher{} // pwsh takes a first operand for a file
			}
			return Launcher{name, i, len(words)}
		case len(option) > 1 && (abbreviates(option[1:], "file") || abbreviates(option[1:], "encodedcommand") || option[1:] == "ec"):
			return Launcher{}
		default:
			takesLine = abbreviates(option[1:], "command")
		}
	}
	return Launcher{name, len(words), len(words)}
}

func isShortOptions(word string) bool { return len(word) > 1 && word[0] == '-' && word[1] != '-' }

// InnerLine finds the line that another line hands whole to a shell, as in
// sh -c 'ls | wc'. It returns the shell, or "", and the bytes of the inner line.
func InnerLine(line string) (shell string, start, end int) {
	// A launcher is a few words, so the rest of a long line need not be split.
	const longestLauncher = 256 // bytes
	words := strings.Fields(line[:min(len(line), longestLauncher)])
	launcher := LauncherOf(words)
	if launcher.From == launcher.To || slices.ContainsFunc(words[:launcher.From], func(w string) bool { return strings.ContainsAny(w, ";|&<>$`") }) {
		return "", 0, 0
	}
	for _, w := range words[:launcher.From] {
		start += strings.Index(line[start:], w) + len(w)
	}
	start += strings.Index(line[start:], words[launcher.From])
	inner := strings.TrimSpace(line[start:])
	end = start + len(inner)
	switch quote := inner[:1]; {
	case quote != `"` && quote != "'":
		if !known()["shells"][launcher.Shell] {
			return launcher.Shell, start, end
		}
	case strings.Count(inner, quote) == 2 && strings.HasSuffix(inner, quote):
		return launcher.Shell, start + 1, end - 1
	}
	return "", 0, 0
}

// IsPowerShell reports whether a program, as [Program] names it, reads PowerShell.
func IsPowerShell(program string) bool { return known()["powershells"][program] }

// LineFor analyzes a line that the named shell reads. "" is the system's own.
func LineFor(shell string, text model.Text) Analysis {
	analysis := Line(text)
	if IsPowerShell(shell) && len(analysis.Dangers) == 0 {
		analysis.Dangers = Code(text).Dangers
	}
	return analysis
}
