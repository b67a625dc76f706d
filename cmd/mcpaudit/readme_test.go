package main

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
)

// readmeBlocks returns the README's code blocks of a language, and moves to a folder that has only the examples.
func readmeBlocks(t *testing.T, language string) []string {
	t.Helper()
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir+"/examples", os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(readme, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) == 0 {
		t.Fatalf("the README has no %s block", language)
	}
	return blocks
}

func TestReadmeShowsRealOutput(t *testing.T) {
	for _, block := range readmeBlocks(t, "console") {
		command, shown, _ := strings.Cut(strings.TrimPrefix(block, "$ mcpaudit "), "\n")
		var stdout bytes.Buffer
		run(t.Context(), strings.Fields(command), nil, &stdout, &stdout)
		rest := stdout.String()
		for excerpt := range strings.SplitSeq(shown, "…\n") {
			var found bool
			if _, rest, found = strings.Cut(rest, excerpt); !found {
				t.Fatalf("the output lacks:\n%s\nIt is:\n%s", excerpt, &stdout)
			}
		}
	}
}

func TestReadmeCommandsWork(t *testing.T) {
	ran := 0
	for line := range strings.Lines(strings.Join(readmeBlocks(t, "sh"), "")) {
		line, _, _ = strings.Cut(strings.TrimPrefix(line, "go run ./cmd/"), "#")
		if command, ours := strings.CutPrefix(line, "mcpaudit "); ours {
			var output bytes.Buffer
			if ran++; run(t.Context(), strings.Fields(command), nil, &output, &output) == exitNoVerdict {
				t.Errorf("%s: %s", line, &output)
			}
		}
	}
	if ran == 0 {
		t.Error("the README has no command")
	}
}
