package shell

import (
	"strings"
	"testing"
)

func TestLauncherOf(t *testing.T) {
	for command, want := range map[string]Launcher{
		"sh -c LINE":                         {"sh", 2, 3},
		"sh -c LINE name first":              {"sh", 2, 3},
		"/bin/bash --norc -lc LINE":          {"bash", 3, 4},
		"bash -c -e LINE":                    {"bash", 3, 4},
		"bash -euo pipefail -c LINE":         {"bash", 4, 5},
		"sudo -u root env A=1 zsh -c LINE":   {"zsh", 7, 8},
		"CMD.EXE /d /C dir /b":               {"cmd", 3, 5},
		"powershell -ep Bypass -Comm ls -r":  {"powershell", 4, 6},
		"powershell -NoProfile ls":           {"powershell", 2, 3},
		"bash -s":                            {"bash", 2, 2},
		"pwsh -Command -":                    {"pwsh", 3, 3},
		"bash build.sh -c LINE":              {},
		"bash -C build.sh":                   {},
		"powershell -File build.ps1":         {},
		"powershell -EncodedCommand bABzAA=": {},
		"grep -c LINE":                       {},
		"docker exec box sh -c LINE":         {},
		"sudo":                               {},
	} {
		if got := LauncherOf(strings.Fields(command)); got != want {
			t.Errorf("%s: got %v, want %v", command, got, want)
		}
	}
}

func TestInnerLine(t *testing.T) {
	for line, want := range map[string]string{
		`sh -c 'ls | wc'`:        "ls | wc",
		` env  bash -lc "ls" `:   "ls",
		`cmd /c dir /b`:          "dir /b",
		`sh -c 'ls' && rm 'a'`:   "",
		`sh -c ls | wc`:          "",
		`env A=$(id) sh -c 'ls'`: "",
		`sh -c '`:                "",
		``:                       "",
	} {
		if _, start, end := InnerLine(line); line[start:end] != want {
			t.Errorf("%s: got %q, want %q", line, line[start:end], want)
		}
	}
}
